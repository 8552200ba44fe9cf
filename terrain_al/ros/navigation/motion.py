"""The robot's pose and tilt at the moment of a frame, from `odom` and `imu`."""

import bisect
import collections
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu

from terrain_al.errors import InputError
from terrain_al.geometry.pose import Pose
from terrain_al.logs.tracks import numbers_of
from terrain_al.ros.messages import seconds_of

_ANY = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)  # Matches every publisher.
_KEPT = 1024  # Messages: a second's worth, at any rate.
_UPRIGHT = math.cos(math.radians(45))


class _Stream:
    """The recent messages of a topic. Only those that a frame needs are ever converted."""

    def __init__(self, node: Node, kind: type, topic: str, *, reach: float, ahead: float) -> None:
        self._node, self._reach, self._ahead = node, reach, ahead
        self.topic = node.resolve_topic_name(topic)
        self.messages: collections.deque[tuple[float, Any]] = collections.deque(maxlen=_KEPT)
        self.subscription = node.create_subscription(kind, topic, self._keep, _ANY)

    def at(self, seconds: float, numbers: Callable[[Any], tuple[float, ...]]) -> np.ndarray:
        """Return a position and quaternion at a time, in one array, or raise an InputError."""
        messages = self.messages
        later = min(bisect.bisect(messages, seconds, key=lambda m: m[0]), len(messages) - 1)
        (start, first), (end, last) = messages[max(later - 1, 0)], messages[later]
        if (off := min(abs(seconds - start), abs(seconds - end))) > self._reach:
            raise InputError(
                f'{self.topic} is unused, as none of its messages is within {self._reach} s of the '
                f"frame: check that it {'runs' if off < 60 else 'is stamped'} on the camera's clock"
            )
        try:
            before, after = np.array(numbers(first)), np.array(numbers(last))
        except InputError as error:
            raise InputError(f'{self.topic} is unused, as {error}') from None
        after[3:] *= math.copysign(1, before[3:] @ after[3:])  # The two signs are one rotation.
        # A frame may be newer than the last message. Messages close together show no trend.
        beyond = min(self._ahead, 4 * (end - start))
        share = (min(max(seconds, start), end + beyond) - start) / (end - start or 1)
        return before + share * (after - before)

    def _keep(self, message: Any) -> None:
        seconds = seconds_of(message.header, self._node)
        if self.messages and seconds < self.messages[-1][0]:  # As when a bag loops.
            self.messages.clear()
        self.messages.append((seconds, message))


class Motion:
    """Follows both topics, once their messages arrive. `problems` says why one is not used."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._odom = _Stream(node, Odometry, 'odom', reach=0.5, ahead=0.5)
        self._imu = _Stream(node, Imu, 'imu', reach=0.1, ahead=0.02)
        self.problems: dict[str, str] = {}
        self.used: dict[str, bool] = {'odom': False, 'imu': False}

    @property
    def frame(self) -> str:
        """The odometry's frame, or '' while it is not used."""
        messages = self._odom.messages
        return messages[-1][1].header.frame_id if messages and self.used['odom'] else ''

    def pose(self, seconds: float) -> Pose | None:
        """Return the robot's pose at a time, if odometry tells it."""

        def find() -> Pose:
            x, y, _, i, j, k, w = self._odom.at(seconds, _placed).tolist()
            return Pose(x, y, math.atan2(2 * (w * k + i * j), w * w + i * i - j * j - k * k))

        return self._try('odom', self._odom, find)

    def orientation(
        self, seconds: float, mounting: Callable[[str], Rotation | None]
    ) -> np.ndarray | None:
        """Return the matrix from the base frame to the IMU's world at a time, if the IMU tells it.

        `mounting` gives the turn of the IMU's frame in the base frame, or None if it changes.
        """

        def find() -> np.ndarray | None:
            turn = mounting(self._imu.messages[-1][1].header.frame_id)
            if turn is None:
                return None
            matrix = Rotation.from_quat(self._imu.at(seconds, _turned)[3:]).as_matrix()
            matrix = matrix @ turn.as_matrix().T
            if matrix[2, 2] < _UPRIGHT:
                raise InputError(
                    f'{self._imu.topic} is unused, as it has the robot on its side: '
                    "publish TF from the base frame to the IMU's"
                )
            return matrix

        return self._try('imu', self._imu, find)

    def destroy(self) -> None:
        for stream in self._odom, self._imu:
            self._node.destroy_subscription(stream.subscription)

    def _try(self, name: str, stream: _Stream, find: Callable[[], Any]) -> Any:
        self.problems.pop(name, None)
        try:
            found = find() if stream.messages else None
        except InputError as error:
            found, self.problems[name] = None, str(error)
        self.used[name] = found is not None
        return found


def _placed(message: Odometry) -> tuple[float, ...]:
    return numbers_of(message.pose.pose.position, message.pose.pose.orientation)


def _turned(message: Imu) -> tuple[float, ...]:
    if message.orientation_covariance[0] == -1:
        raise InputError('it measures no orientation: pass it through imu_filter_madgwick')
    return numbers_of(None, message.orientation)
