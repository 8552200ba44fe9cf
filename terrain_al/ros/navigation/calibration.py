"""The camera's calibration, from `camera_info`."""

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.logs.topics import is_rectified
from terrain_al.ros.camera import info_topic, topic_of

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# This matches every publisher, and unlike an image the message is too small to be lost in pieces.
_ANY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Calibration:
    """Keeps the latest CameraInfo. `image` is 'raw', 'rectified', or 'auto' to go by the topic."""

    def __init__(self, node: Node, camera: str, image: str) -> None:
        self._node, self._topic = node, info_topic(node, camera)
        named = is_rectified(node.resolve_topic_name(topic_of(camera, 'image')))
        self.rectified = named if image == 'auto' else image == 'rectified'
        self._info: CameraInfo | None = None
        self._subscriptions = [node.create_subscription(CameraInfo, self._topic, self._keep, _ANY)]

    def lens(self, size: tuple[int, ...]) -> Lens:
        """Return the lens for frames of `size` (width, height), or raise an InputError."""
        if self._info is None:
            self._ask_for_latched()
        return self.known_lens(size)

    def known_lens(self, size: tuple[int, ...]) -> Lens:
        """Return `lens` from what has arrived so far. Any thread may ask."""
        if self._info is None:
            raise InputError(f'no calibration: publish camera_info on {self._topic}')
        try:
            return Lens.from_info(self._info, (size[0], size[1]), rectified=self.rectified)
        except InputError as error:
            raise InputError(f'no calibration: {error}') from error

    def destroy(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _keep(self, info: CameraInfo) -> None:
        self._info = info

    def _ask_for_latched(self) -> None:
        """Some drivers send their calibration once, which only a latched reader gets later."""
        offers = (p.qos_profile for p in self._node.get_publishers_info_by_topic(self._topic))
        if len(self._subscriptions) == 1 and any(
            q.durability == LATCHED.durability for q in offers
        ):
            self._subscriptions.append(
                self._node.create_subscription(CameraInfo, self._topic, self._keep, LATCHED)
            )
