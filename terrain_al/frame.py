"""One picture from a camera, with what else is known of that moment."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np

from terrain_al.images.sizes import as_bgr

if TYPE_CHECKING:
    from terrain_al.geometry.lens import Lens
    from terrain_al.geometry.mount import Mount
    from terrain_al.geometry.pose import Pose
    from terrain_al.geometry.relief import Relief


@dataclasses.dataclass(frozen=True)
class Origin:
    """Which camera took a picture, and when."""

    camera: str = ''  # Empty on a robot that has one.
    stamp_ns: int | None = None
    frame_id: str = ''  # The camera's optical frame.


@dataclasses.dataclass(frozen=True, eq=False)
class Frame:
    """A BGR or grey picture. It keeps its features once described, so do not change its pixels."""

    bgr: np.ndarray
    _: dataclasses.KW_ONLY
    origin: Origin = dataclasses.field(default_factory=Origin)
    depth: np.ndarray | None = None  # Metres along the optical axis, registered to `bgr`.
    points: np.ndarray | None = None  # (n, 3) metres in the optical frame, in place of `depth`.
    pose: 'Pose | None' = None  # The robot's, by odometry.
    lens: 'Lens | None' = None
    mount: 'Mount | None' = None  # In the robot's base frame, whose origin may be off the ground.
    relief: 'Relief | None' = None  # What a Shaper made of the depth.
    body: str | None = None  # This camera's outline of the robot, in place of the session's.
    features: dict[str, Any] = dataclasses.field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, 'bgr', as_bgr(self.bgr))

    @property
    def stamp_ns(self) -> int | None:
        """When it was taken, if that is known."""
        return self.origin.stamp_ns


def as_frame(frame: Frame | np.ndarray) -> Frame:
    """Return a frame as it is, and a plain array as a frame."""
    return frame if isinstance(frame, Frame) else Frame(frame)
