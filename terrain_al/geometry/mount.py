"""The camera's place on the robot."""

import dataclasses
import functools
import warnings
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

# The optical frame's axes (right, down, forward) in those of a body (forward, left, up).
_OPTICAL = Rotation.from_matrix([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])


@dataclasses.dataclass(frozen=True)
class Mount:
    """The camera's pose over level ground (m, rad), as in a URDF: pitch is positive downwards."""

    height: float
    pitch: float = 0.0
    roll: float = 0.0
    yaw: float = 0.0
    x: float = 0.0
    y: float = 0.0

    @classmethod
    def from_transform(cls, transform: Any, ground_z: float = 0.0) -> 'Mount':
        """Return the mount from the geometry_msgs/Transform of the optical frame in the base."""
        at, q = transform.translation, transform.rotation
        yaw, pitch, roll = _angles((q.x, q.y, q.z, q.w))
        return cls(at.z - ground_z, pitch, roll, yaw, at.x, at.y)

    def tilted(self, roll: float, pitch: float) -> 'Mount':
        """Return the mount over the ground when the body that carries it is tilted."""
        body = Rotation.from_euler('YX', [pitch, roll]).as_matrix()
        x, y, height = (body @ (self.x, self.y, self.height)).tolist()
        yaw, pitch, roll = _angles(tuple(Rotation.from_matrix(body @ self.rotation).as_quat()))
        return Mount(height, pitch, roll, yaw, x, y)

    @functools.cached_property
    def rotation(self) -> np.ndarray:
        """The matrix that turns a ray from the optical frame into the base frame."""
        body = Rotation.from_euler('ZYX', [self.yaw, self.pitch, self.roll])
        return body.as_matrix() @ _OPTICAL.as_matrix()


@functools.lru_cache(maxsize=8)  # Most mounts are rigid, and TF repeats them for every frame.
def _angles(quaternion: tuple[float, ...]) -> list[float]:
    with warnings.catch_warnings():
        warnings.simplefilter('ignore')  # Looking straight down, roll and yaw are one angle.
        return (Rotation.from_quat(quaternion) * _OPTICAL.inv()).as_euler('ZYX').tolist()
