"""The live view: each camera's newest frame, and those that operators have on their screens."""

import dataclasses
import functools
import itertools
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from terrain_al.classes import OBSTACLE
from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.images.drawing import doubt_view, overlay

if TYPE_CHECKING:
    from terrain_al.model.base import Segmentation

LONGEST_SIDE = 640
STALE_S = 2.0
MAX_VIEWERS = 16
MAX_KEPT_BYTES = 64 << 20

Optics = Callable[[Frame], tuple[Lens, Mount]]  # The mount's height is 0 if it is not known.


@dataclasses.dataclass(frozen=True, eq=False)
class LiveFrame:
    """A frame with its mask."""

    number: int
    time: float
    frame: Frame
    segmentation: 'Segmentation'

    def draw(self, view: str) -> np.ndarray:
        """Return the 'mask' or 'doubt' view, at a size for the page."""
        height, width = self.frame.bgr.shape[:2]
        scale = min(1.0, LONGEST_SIDE / max(height, width))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        bgr = cv2.resize(self.frame.bgr, size)
        if view == 'doubt':
            return doubt_view(bgr, cv2.resize(self.segmentation.confidence, size))
        mask = cv2.resize(self.segmentation.kinds, size, interpolation=cv2.INTER_NEAREST)
        shade = _stripes(*size) * (mask == OBSTACLE)
        return cv2.subtract(overlay(bgr, mask), cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR))


@functools.lru_cache(maxsize=1)
def _stripes(width: int, height: int) -> np.ndarray:
    """Stripes tell obstacle from ground where colour cannot: in glare, or for some eyes."""
    return 80 * (np.add.outer(np.arange(height), np.arange(width)) % 16 < 2).astype(np.uint8)


class Live:
    """`show` is for the mask's thread, the rest for the server's."""

    def __init__(self, cameras: Sequence[str] = ('',)) -> None:
        self.newest: dict[str, LiveFrame | None] = dict.fromkeys(cameras)
        self.optics: dict[str, Optics] = {}
        self._numbers = itertools.count(1)
        self._kept: dict[str, dict[int, Frame]] = {}  # By viewer, least recent first.

    def show(self, frame: Frame, segmentation: 'Segmentation', optics: Optics) -> None:
        """Replace a camera's newest frame. Its features and its depth are not kept."""
        light = Frame(
            frame.bgr, origin=frame.origin, lens=frame.lens, mount=frame.mount, body=frame.body
        )
        camera = frame.origin.camera
        self.optics[camera] = optics
        self.newest[camera] = LiveFrame(next(self._numbers), time.monotonic(), light, segmentation)

    def cameras(self) -> dict[str, Any]:
        """Return the state ('none', 'stale' or 'live') and the fault of each camera and of all."""
        each = {name: _state_of(newest) for name, newest in self.newest.items()}
        best = min((own['camera'] for own in each.values()), key=('live', 'stale', 'none').index)
        faults = {
            name: own['fault'] if own['camera'] == best else 'the camera sends no frames'
            for name, own in each.items()
        }
        named = (f'{name}: ' * bool(name) + fault for name, fault in faults.items() if fault)
        return {'camera': best, 'fault': '; '.join(named), 'cameras': each}

    def keep(self, viewer: str, on_screen: int, sent: LiveFrame) -> None:
        """Keep the two frames that a viewer can tap: the one on its screen and the one on its way.

        Keeping them by viewer lets one operator ponder a frame while another watches the stream.
        """
        before = self._kept.pop(viewer, {})
        self._kept[viewer] = {n: frame for n, frame in before.items() if n == on_screen}
        self._kept[viewer][sent.number] = sent.frame
        while len(self._kept) > MAX_VIEWERS or (
            len(self._kept) > 1 and self._kept_bytes() > MAX_KEPT_BYTES
        ):
            del self._kept[next(iter(self._kept))]

    def hold(
        self, viewer: str, number: int, held: Frame, segmentation: 'Segmentation'
    ) -> LiveFrame:
        """Keep the frame that a viewer is correcting. If its `number` is 0, it gets a new one."""
        frame = LiveFrame(number or next(self._numbers), time.monotonic(), held, segmentation)
        self.keep(f'{viewer} holds', 0, frame)  # Apart, as a live frame may still be on its way.
        return frame

    def frame(self, number: int) -> Frame:
        """Return a frame that was sent to a viewer, as the camera gave it."""
        for frames in self._kept.values():
            if number in frames:
                return frames[number]
        raise InputError('that frame is no longer kept: press Resume, and tap a new one')

    def _kept_bytes(self) -> int:
        sizes = {n: f.bgr.nbytes for frames in self._kept.values() for n, f in frames.items()}
        return sum(sizes.values())


def own_optics(frame: Frame) -> tuple[Lens, Mount]:
    """Return the lens and the mount that came with a log's frame."""
    if not frame.lens:
        raise InputError("the log has no calibration: find the mount in the robot's own console")
    return frame.lens, frame.mount or Mount(0.0)


def _state_of(newest: LiveFrame | None) -> dict[str, str]:
    if newest is None:
        return {'camera': 'none', 'fault': ''}
    if time.monotonic() - newest.time > STALE_S:
        return {'camera': 'stale', 'fault': ''}
    return {'camera': 'live', 'fault': newest.segmentation.fault}
