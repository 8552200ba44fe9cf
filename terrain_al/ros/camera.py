"""The camera's side of the node: its subscription, and how its frames are arriving."""

import collections
import itertools
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from terrain_al.frame import Frame, Origin
from terrain_al.images.decoding import decode_compressed, decode_image
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.topics import info_topic_of

FrameMessage: TypeAlias = Image | CompressedImage
_SEARCH_PERIOD = 0.2


def to_frame(message: FrameMessage, camera: str = '', **known: Any) -> Frame:
    """Return a camera's message as a frame."""
    bgr = decode_image(message) if isinstance(message, Image) else decode_compressed(message)
    header = message.header
    return Frame(bgr, origin=Origin(camera, stamp_ns(header), header.frame_id), **known)


def is_remapped(node: Node, topic: str) -> bool:
    """Tell whether the user has given one of the node's topics another name."""
    return node.resolve_topic_name(topic) != node.resolve_topic_name(topic, only_expand=True)


def topic_of(camera: str, name: str) -> str:
    """Return the relative name of one of a camera's topics."""
    return f'{camera}/{name}' if camera else name


def info_topic(node: Node, camera: str) -> str:
    """Return the sibling of the remapped image topic, unless `camera_info` is itself remapped."""
    if is_remapped(node, name := topic_of(camera, 'camera_info')):
        return node.resolve_topic_name(name)
    return info_topic_of(node.resolve_topic_name(topic_of(camera, 'image')))


class Input:
    """A subscription that holds only the newest message and is as reliable as its sensor.

    A reliable reader gets nothing from a best-effort camera, and a best-effort reader loses most
    large frames from a reliable one, so no fixed choice works.
    """

    def __init__(self, node: Node, kind: type, topic: str, receive: Callable[[Any], None]) -> None:
        self._node, self._type, self._receive = node, kind, receive
        self._name, self.topic = topic, node.resolve_topic_name(topic)
        self._subscribe(ReliabilityPolicy.RELIABLE)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._search = node.create_timer(_SEARCH_PERIOD, self._follow, clock=steady)

    def check(self, *, flowing: bool) -> None:
        """Look at the camera's publishers now, and keep looking while no frames flow."""
        self._follow()
        if flowing:
            self._search.cancel()
        else:
            self._search.reset()

    def why_silent(self) -> str:
        """Return the likeliest reason that nothing arrives, with the way out."""
        types = {info.topic_type for info in self._node.get_publishers_info_by_topic(self.topic)}
        wanted = f'sensor_msgs/msg/{self._type.__name__}'
        if wanted in types:
            return 'it has a publisher, so check the sensor and the link'
        if types:
            return f'it carries {min(types)}, not {wanted}: check {self._name}'
        return f'nothing publishes it: start the sensor, or set {self._name} to its topic'

    def destroy(self) -> None:
        self._node.destroy_timer(self._search)
        self._node.destroy_subscription(self._subscription)

    def _subscribe(self, reliability: ReliabilityPolicy) -> None:
        self.reliability = reliability
        self._subscription = self._node.create_subscription(
            self._type, self.topic, self._receive, QoSProfile(depth=1, reliability=reliability)
        )

    def _follow(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        lossy = any(p.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for p in publishers)
        wanted = ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE
        if publishers and wanted != self.reliability:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(wanted)
            self._node.get_logger().info(f'Following {self.topic} as {wanted.name.lower()}')


class CameraInput(Input):
    """The input of frames, raw or compressed."""

    def __init__(
        self, node: Node, name: str, transport: str, receive: Callable[[FrameMessage], None]
    ) -> None:
        topic = node.resolve_topic_name(name)
        if transport == 'compressed':
            topic = topic.removesuffix('/compressed') + '/compressed'
        super().__init__(node, Image if transport == 'raw' else CompressedImage, topic, receive)
        self._name = name

    def why_silent(self) -> str:
        reason = super().why_silent()
        if reason.startswith('it carries'):
            return f'{reason} and image_transport'
        if reason.startswith('nothing') and self._node.count_publishers(f'{self.topic}/compressed'):
            return 'only its /compressed topic is published: set image_transport:=compressed'
        return reason


class FrameMeter:
    """Counts frames on the steady clock, which runs on while a bag is paused."""

    def __init__(self) -> None:
        self.count = 0
        self.refused = 0
        self.dropped = 0
        self.rate = 0.0
        self.latency = 0.0
        self._gaps: collections.deque[int] = collections.deque(maxlen=100)
        self.restart()

    def restart(self) -> None:
        """Start timing afresh, after a pause in which no frames were wanted."""
        self._last_arrival = self._last_update = time.monotonic()
        self._stamps: list[int] = []
        self._latencies: list[float] = []

    @property
    def age(self) -> float:
        """Seconds since the last frame, or since the start."""
        return time.monotonic() - self._last_arrival

    def add(self, stamp: int, arrival: float, latency: float) -> None:
        self.count += 1
        self._last_arrival = arrival
        self._stamps.append(stamp)
        self._latencies.append(latency)

    def update(self) -> None:
        """Work out the rate, the worst latency and the drops since the last update."""
        now = time.monotonic()
        self.rate = len(self._latencies) / (now - self._last_update)
        self.latency = max(self._latencies, default=0.0)
        # DDS does not say when it replaces an unread frame, so drops are read from the stamps.
        gaps = [b - a for a, b in itertools.pairwise(self._stamps) if 0 < b - a < 1e9]
        self._gaps.extend(gaps)
        if gaps:
            period = sorted(self._gaps)[len(self._gaps) // 4]
            self.dropped += sum(max(round(gap / period) - 1, 0) for gap in gaps)
        self._last_update, self._stamps, self._latencies = now, self._stamps[-1:], []
