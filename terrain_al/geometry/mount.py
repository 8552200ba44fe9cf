"""The camera's place on the robot."""

import dataclasses
import functools
import math
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

# The optical frame's axes (right, down, forward) in those of a body (forward, left, up).
_OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]], float)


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
        return cls.from_matrix(_matrix((q.x, q.y, q.z, q.w)), at.x, at.y, at.z - ground_z)

    @classmethod
    def from_matrix(cls, rotation: np.ndarray, x: float, y: float, height: float) -> 'Mount':
        """Return the mount of an optical frame that is turned by a matrix."""
        roll, pitch, yaw = _angles(rotation)
        return cls(height, pitch, roll, yaw, x, y)

    def tilted(self, roll: float, pitch: float) -> 'Mount':
        """Return the mount over the ground when the body that carries it is tilted."""
        body = _turn(roll, pitch, 0)
        return Mount.from_matrix(body @ self.rotation, *(body @ self._place).tolist())

    def placed(self, points: np.ndarray) -> np.ndarray:
        """Return (n, 3) points of the optical frame in the base frame."""
        return (points @ self.rotation.T + self._place).astype(np.float32)

    def seen(self, points: np.ndarray) -> np.ndarray:
        """Return (n, 3) points of the base frame in the optical frame."""
        return ((points - self._place) @ self.rotation).astype(np.float32)

    @property
    def _place(self) -> np.ndarray:
        return np.array([self.x, self.y, self.height])

    @functools.cached_property
    def rotation(self) -> np.ndarray:
        """The matrix that turns a ray from the optical frame into the base frame."""
        return _turn(self.roll, self.pitch, self.yaw) @ _OPTICAL


# A mount can change with every frame, and SciPy's Euler angles would then cost a tenth of a mask.
def _turn(roll: float, pitch: float, yaw: float) -> np.ndarray:
    x, y, z = (cv2.Rodrigues(axis)[0] for axis in np.diag(np.array([roll, pitch, yaw], float)))
    return z @ y @ x


def _angles(optical: np.ndarray) -> list[float]:
    """Return the roll, pitch and yaw of a camera whose optical frame is turned by a matrix."""
    body = optical @ _OPTICAL.T
    x, y, z = body[:, 0].tolist()
    yaw = math.atan2(y, x)
    _, level, down = (np.array([-math.sin(yaw), math.cos(yaw), 0]) @ body).tolist()
    return [math.atan2(-down, level), math.atan2(-z, math.hypot(x, y)), yaw]


@functools.lru_cache(maxsize=8)  # Most mounts are rigid, and TF repeats them for every frame.
def _matrix(quaternion: tuple[float, ...]) -> np.ndarray:
    return Rotation.from_quat(quaternion).as_matrix()
