"""A camera driver that sends one picture again and again, with new stamps."""

import math

import numpy as np

from terrain_al.geometry.pose import Pose

# Seconds, with odometry and without. Some drivers send each frame a few times, to keep up a rate.
_PATIENCE, _BLIND_PATIENCE = 0.08, 0.15
_MOVED = 0.05  # Metres or radians.
_LIVELY = 10  # This many different frames in a row show that the picture should keep changing.


class RepeatWatch:
    """Tells a stuck camera from a noise-free one on a parked robot.

    With odometry, the picture must change when the robot moves. Without it, a camera whose picture
    has been changing is taken for a real one, whose noise never repeats, unless it is `simulated`.
    """

    def __init__(self, *, simulated: bool = False) -> None:
        self._simulated = simulated
        self._picture = b''
        self._since = -math.inf
        self._place: Pose | None = None
        self._changes, self._lively, self._stuck = 0, False, False

    def fault(self, bgr: np.ndarray, seconds: float, pose: Pose | None) -> str:
        """Return why this frame is not live, or ''. It stays so until the picture changes."""
        # The top and the bottom are left out, as some cameras print the time there.
        picture = bgr[len(bgr) // 8 : -len(bgr) // 8 : max(len(bgr) // 24, 1)].tobytes()
        if picture != self._picture:
            self._changes = self._changes + 1 if seconds - self._since < 0.5 else 0
            self._lively = self._changes >= _LIVELY and not self._simulated
            self._picture, self._since, self._place, self._stuck = picture, seconds, pose, False
        elif abs(seconds - self._since) > (_PATIENCE if pose else _BLIND_PATIENCE):
            self._place = self._place or pose
            if pose and self._place:
                self._stuck |= math.hypot(*self._place.towards(pose)) > _MOVED
            else:
                self._stuck |= self._lively
        if not self._stuck:
            return ''
        if pose:
            return 'the picture stays the same although the robot moved: restart the camera driver'
        return (
            'the picture has stopped changing: restart the camera driver or, '
            'if it is simulated, set use_sim_time or publish odom'
        )
