"""`replay_node`: plays a log as a camera would, with its true masks on a topic of their own."""

from collections.abc import Iterator

import numpy as np
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.logs.log import Log, LogFrame
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog
from terrain_al.ros import qos
from terrain_al.ros.demo.settings import REPLAY_NAMESPACE, ReplaySettings
from terrain_al.ros.messages import to_camera_info, to_image, to_png
from terrain_al.ros.parameters import Overrides
from terrain_al.ros.process import Finished

_USUAL_RATE = 10.0


class ReplayNode(Node):
    """Frames are stamped as they are sent, so that stamps never repeat or run backwards."""

    def __init__(self) -> None:
        super().__init__(
            'replay',
            namespace=REPLAY_NAMESPACE,
            automatically_declare_parameters_from_overrides=True,
        )
        settings = Overrides(self, ReplaySettings).read(ReplaySettings)
        log = open_log(settings.log, settings.topic or None) if settings.log else WorldLog()
        self._lens = log.camera if isinstance(log, WorldLog) else None
        self._frames = _frames(log, loop=settings.loop)
        self._started = False
        self._image = self.create_publisher(Image, 'image', qos.IMAGES)
        if self._lens:
            self._info = self.create_publisher(CameraInfo, 'camera_info', qos.IMAGES)
        self._truth = None
        if log.labelled:
            self._truth = self.create_publisher(CompressedImage, 'truth/compressed', qos.TRUTH)
        rate = settings.rate or log.rate or _USUAL_RATE
        self.create_timer(1 / rate, self._send, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self.get_logger().info(
            f'Playing {log.name}, {len(log)} frames {"with" if log.labelled else "without"} true '
            f'masks, at {rate:.3g} Hz on {self._image.topic_name} once it has a subscriber'
        )

    def _send(self) -> None:
        self._started = self._started or self._image.get_subscription_count() > 0
        if not self._started:
            return
        frame = next(self._frames, None)
        if frame is None:
            self.get_logger().info('The log has ended')
            self._image.wait_for_all_acked(qos.LAST_DELIVERY)
            raise Finished
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id='camera')
        if self._truth:
            unknown = np.zeros(frame.bgr.shape[:2], np.uint8)
            self._truth.publish(to_png(unknown if frame.truth is None else frame.truth, header))
        if self._lens:
            self._info.publish(to_camera_info(self._lens, header))
        self._image.publish(to_image(frame.bgr, header))


def _frames(log: Log, *, loop: bool) -> Iterator[LogFrame]:
    while True:
        frame = None
        for frame in log:
            yield frame
        if frame is None:
            raise InputError(f'{log.name} has no frames: name another log')
        if not loop:
            return
