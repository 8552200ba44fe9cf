"""`replay_node`: plays a log as a camera would, with its true masks on a topic of their own."""

from collections.abc import Iterator
from dataclasses import fields
from importlib.util import find_spec

import numpy as np
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from terrain_al.console.player import Player
from terrain_al.errors import InputError
from terrain_al.geometry.mount import Mount
from terrain_al.logs.log import Log, LogFrame
from terrain_al.logs.messages import COMPANIONS, make_companions, make_header
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import RoughLog, WorldLog
from terrain_al.ros import qos
from terrain_al.ros.demo.settings import REPLAY_NAMESPACE, ReplaySettings
from terrain_al.ros.log_handler import NodeLogHandler
from terrain_al.ros.messages import make_message, message_class, to_image, to_png
from terrain_al.ros.parameters import Overrides
from terrain_al.ros.playback import TOPIC
from terrain_al.ros.process import Finished

_USUAL_RATE = 10.0


class ReplayNode(Node):
    """Frames are stamped as they are sent, so that stamps never repeat or run backwards.

    What travels with a frame has its stamp, and goes first. Even `tf` is a relative topic, so that
    a replay never moves a live robot's frames.
    """

    def __init__(self) -> None:
        super().__init__(
            'replay',
            namespace=REPLAY_NAMESPACE,
            automatically_declare_parameters_from_overrides=True,
        )
        NodeLogHandler(self)
        settings = Overrides(self, ReplaySettings).read(ReplaySettings)
        log: Log = RoughLog(frames=600, rate=_USUAL_RATE) if settings.rough else WorldLog()
        if settings.log:
            log = open_log(
                settings.log, settings.topic or None, classes=settings.classes, depth=settings.depth
            )
        self._frames = _frames(log, loop=settings.loop)
        self._started, self._player = False, Player()
        self.create_subscription(String, TOPIC, self._obey, 10)
        self._image = self.create_publisher(Image, 'image', qos.IMAGES)
        self._has_tf = bool(find_spec('tf2_msgs'))
        self._must_tell_mount = bool(settings.log) and not self._has_tf
        self._companions = {
            name: self.create_publisher(message_class(kind), name, qos.IMAGES)
            for name, kind in COMPANIONS.items()
            if self._has_tf or name != 'tf'
        }
        self._truth = None
        if log.labelled:
            self._truth = self.create_publisher(CompressedImage, 'truth/compressed', qos.TRUTH)
        rate = settings.rate or log.rate or _USUAL_RATE
        self.create_timer(1 / rate, self._send, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self.get_logger().info(
            f'Playing {log.name}, {len(log)} frames {"with" if log.labelled else "without"} true '
            f'masks, at {rate:.3g} Hz on {self._image.topic_name} once it has a subscriber'
        )

    def _obey(self, verb: String) -> None:
        self._player.obey(verb.data)

    def _send(self) -> None:
        self._started = self._started or self._image.get_subscription_count() > 0
        if not (self._started and self._player.advances()):
            return
        frame = next(self._frames, None)
        if frame is None:
            self.get_logger().info('The log has ended')
            self._image.wait_for_all_acked(qos.LAST_DELIVERY)
            raise Finished
        now = self.get_clock().now().nanoseconds
        header = make_header(make_message, now)
        for name, message in make_companions(make_message, frame, now, tf=self._has_tf).items():
            self._companions[name].publish(message)
        if frame.mount and self._must_tell_mount:
            self._tell(frame.mount)
        if self._truth:
            unknown = np.zeros(frame.bgr.shape[:2], np.uint8)
            self._truth.publish(to_png(unknown if frame.truth is None else frame.truth, header))
        self._image.publish(to_image(frame.bgr, header))

    def _tell(self, mount: Mount) -> None:
        self._must_tell_mount = False
        parts = (f'camera.{part.name}:={getattr(mount, part.name):.3f}' for part in fields(mount))
        self.get_logger().warning(
            f"Without tf2_msgs the log's mount cannot be sent: give the node {' '.join(parts)}"
        )


def _frames(log: Log, *, loop: bool) -> Iterator[LogFrame]:
    while True:
        frame = None
        for frame in log:
            yield frame
        if frame is None:
            raise InputError(f'{log.name} has no frames: name another log')
        if not loop:
            return
