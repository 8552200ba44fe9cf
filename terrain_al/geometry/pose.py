"""Where the robot is."""

import cmath
import dataclasses
import math
from typing import NamedTuple

import numpy as np

from terrain_al.geometry.mount import Mount


class Pose(NamedTuple):
    """The robot's base frame in the world (m, rad)."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0

    def place(self, mount: Mount) -> Mount:
        """Return the camera's pose in the world."""
        at = complex(self.x, self.y) + complex(mount.x, mount.y) * cmath.rect(1, self.heading)
        return dataclasses.replace(mount, x=at.real, y=at.imag, yaw=mount.yaw + self.heading)

    def carry(self, points: np.ndarray) -> np.ndarray:
        """Return (n, 3) points of the base frame in the world."""
        at = (points[:, 0] + 1j * points[:, 1]) * cmath.rect(1, self.heading)
        return np.column_stack([at.real + self.x, at.imag + self.y, points[:, 2]])

    def towards(self, other: 'Pose') -> 'Pose':
        """Return another pose in this one's frame, with the shorter of the two ways to turn."""
        at = complex(other.x - self.x, other.y - self.y) * cmath.rect(1, -self.heading)
        return Pose(at.real, at.imag, math.remainder(other.heading - self.heading, math.tau))
