"""The body's tilt against the ground that it stands on, from an IMU.

An IMU measures tilt against gravity, and cannot tell a slope from a bump. But a slope lasts and a
bump does not, so the ground is taken to lie as the body has lain of late.
"""

import collections
import dataclasses
import math

import numpy as np

from terrain_al.geometry.mount import Mount


@dataclasses.dataclass(frozen=True)
class Ride:
    """What tells a bump from a slope. Seconds and radians."""

    memory: float = 3.0  # The ground's tilt is the body's mean over about this long,
    longest: float = 1.0  # but no bump lasts longer than this,
    steepest: float = math.radians(6)  # and none is steeper.


class Bumps:
    """Corrects the mount of each frame in turn for the bump that the robot was on."""

    def __init__(self, ride: Ride | None = None) -> None:
        self._ride = ride or Ride()
        self._recent: collections.deque[tuple[float, np.ndarray]] = collections.deque()
        self._ground, self._count = np.zeros(3), 0

    def steady(self, mount: Mount, seconds: float, orientation: np.ndarray) -> Mount:
        """Return the mount over the ground, given the matrix from the base frame to the world."""
        ride, recent, up = self._ride, self._recent, orientation[:, 2]
        gap = seconds - recent[-1][0] if recent else math.inf
        if not 0 <= gap <= ride.longest:
            recent.clear()
            self._count, gap = 0, 0.0
        recent.append((seconds, up))
        while recent[0][0] < seconds - ride.longest:
            recent.popleft()
        self._count += 1
        ups = np.array([each for _, each in recent])
        mean = self._ground + (up - self._ground) * max(gap / ride.memory, 1 / self._count)
        self._ground = np.clip(mean, ups.min(axis=0), ups.max(axis=0))
        forward, left, upward = (self._ground @ orientation).tolist()
        pitch, roll = math.atan2(-forward, math.hypot(left, upward)), math.atan2(left, upward)
        return mount.tilted(roll, pitch) if math.hypot(roll, pitch) <= ride.steepest else mount
