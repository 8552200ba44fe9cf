"""The robot's motion from one frame to the next, and the jumps that are no motion."""

import math

from terrain_al.geometry.pose import Pose

_LONGEST_PAUSE = 5.0  # Seconds. After more than this, nothing says that time only ran on.
# No robot's speed changes by more between two frames (m/s, rad/s), give or take (m, rad).
_SPEED_CHANGE, _TURN_CHANGE, _NOISE = 2.0, 4.0, 0.2
_TOP_SPEED = 5.0  # Stands in for the last speed at the start.


class Steps:
    """Tells each step between a robot's poses, unless it cannot have driven it.

    Several cameras give their poses out of order, by up to `disorder` seconds.
    """

    def __init__(self, disorder: float = 0.0) -> None:
        self._disorder, self._seconds = disorder, -math.inf
        self._pose: Pose | None = None
        self._rates = _TOP_SPEED, 0.0

    def to(self, seconds: float, pose: Pose | None) -> Pose | None:
        """Return the new pose as seen from the last, or None after a jump in time or place.

        With no odometry before or now, the step is nil.
        """
        gap, last, (speed, turn) = seconds - self._seconds, self._pose, self._rates
        self._seconds, self._pose = seconds, pose
        if not -self._disorder <= gap <= _LONGEST_PAUSE or (last is None) != (pose is None):
            return None
        if last is None or pose is None:
            return Pose()
        step = last.towards(pose)
        distance, angle, gap = math.hypot(step.x, step.y), abs(step.heading), abs(gap)
        if gap:
            self._rates = distance / gap, angle / gap
        far = distance > _NOISE + (speed + _SPEED_CHANGE) * gap
        return None if far or angle > _NOISE + (turn + _TURN_CHANGE) * gap else step
