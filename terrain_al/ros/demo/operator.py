"""`operator_node`: answers from a replay's true masks over the topics, and keeps score."""

import time

import cv2
import numpy as np
from diagnostic_msgs.msg import KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header
from visualization_msgs.msg import ImageMarker

from terrain_al.errors import InputError, TerrainError
from terrain_al.experiments.operator import answer_from
from terrain_al.experiments.scores import Confusion
from terrain_al.images.decoding import decode_image
from terrain_al.images.sizes import as_picture
from terrain_al.logs.messages import stamp_ns
from terrain_al.ros import qos
from terrain_al.ros.demo.settings import REPLAY_NAMESPACE, OperatorSettings
from terrain_al.ros.messages import from_marker
from terrain_al.ros.parameters import Overrides
from terrain_al.ros.process import Finished

_RESEND_SECONDS = 2.0  # Without an acknowledgement; repeating an answer changes nothing.
_REPLAY_ENDED_SECONDS = 3.0
_SILENCE_SECONDS = 30.0  # After which no more questions, or masks, are expected.
_TILES = 4


class OperatorNode(Node):
    """Watches some frames, answers the best question again and again, then scores some masks."""

    def __init__(self) -> None:
        super().__init__(
            'operator',
            namespace=REPLAY_NAMESPACE,
            automatically_declare_parameters_from_overrides=True,
        )
        self._settings = Overrides(self, OperatorSettings).read(OperatorSettings)
        self._truths: dict[int, bytes] = {}  # PNG by stamp.
        self._distinct: dict[bytes, bytes] = {}  # So that a looped log is held once.
        self._last_truth = self._last_sent = self._last_news = time.monotonic()
        self._question: ImageMarker | None = None
        self._unacknowledged: KeyValue | None = None
        self._answered: set[int] = set()
        self._confusion = Confusion()
        self._scored = self._overlays = 0
        self._tiles: list[np.ndarray] = []
        self.create_subscription(CompressedImage, 'truth/compressed', self._on_truth, qos.TRUTH)
        self.create_subscription(ImageMarker, 'terrain_al/queries', self._on_marker, qos.QUESTIONS)
        self._labels = self.create_publisher(KeyValue, 'terrain_al/labels', qos.ONE_ANSWER)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = self.create_timer(self._settings.pause, self._step, clock=self._steady)

    def _on_truth(self, message: CompressedImage) -> None:
        png = message.data.tobytes()
        self._last_truth = time.monotonic()
        if not self._truths:
            self._last_news = self._last_truth
        self._truths[stamp_ns(message.header)] = self._distinct.setdefault(png, png)

    def _truth(self, header: Header) -> np.ndarray | None:
        png = self._truths.get(stamp_ns(header))
        return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED) if png else None

    def _on_marker(self, marker: ImageMarker) -> None:
        self._last_news = time.monotonic()
        if marker.action == ImageMarker.ADD:
            # Questions come best first. One about a frame that is not the replay's is left alone.
            if not self._question and stamp_ns(marker.header) in self._truths:
                self._question = None if marker.id in self._answered else marker
        elif self._question and marker.id == self._question.id:
            if self._unacknowledged:
                self._answered.add(marker.id)
                if len(self._answered) % 10 == 0:
                    self.get_logger().info(f'Answered {len(self._answered)} questions')
            self._question = self._unacknowledged = None

    def _step(self) -> None:
        now = time.monotonic()
        watching = len(self._truths) < self._settings.frames
        if not self._truths or (watching and now - self._last_truth < _REPLAY_ENDED_SECONDS):
            return
        none_left = now - self._last_news > _SILENCE_SECONDS
        if len(self._answered) >= self._settings.labels or none_left:
            self._start_scoring()
        elif self._question and (
            not self._unacknowledged or now - self._last_sent > _RESEND_SECONDS
        ):
            word = answer_from(self._truth(self._question.header), from_marker(self._question))
            self._unacknowledged = KeyValue(key=str(self._question.id), value=word)
            self._labels.publish(self._unacknowledged)
            self._last_sent = now

    def _start_scoring(self) -> None:
        self._timer.cancel()
        self._watchdog = self.create_timer(_SILENCE_SECONDS, _give_up, clock=self._steady)
        self.create_subscription(Image, 'terrain_al/mask', self._on_mask, qos.IMAGES)
        if self._settings.picture:
            self.create_subscription(Image, 'terrain_al/overlay', self._on_overlay, qos.IMAGES)

    def _on_overlay(self, message: Image) -> None:
        if self._overlays % max(self._settings.frames // _TILES, 1) == 0:
            self._tiles.append(as_picture(decode_image(message)))
        self._overlays += 1

    def _on_mask(self, message: Image) -> None:
        if (truth := self._truth(message.header)) is not None:
            self._confusion.add(decode_image(message)[..., 0], truth)
            self._scored += 1
            self._watchdog.reset()
        drawn = len(self._tiles) >= _TILES or not self._settings.picture
        if self._scored >= self._settings.frames and drawn:
            score = f'mIoU {self._confusion.miou:.1f} after {len(self._answered)} answers'
            print(f'{score}, on {self._scored} frames of the log that it was taught on')
            if self._settings.picture:
                self._draw(score)
            raise Finished

    def _draw(self, score: str) -> None:
        height, width = self._tiles[0].shape[:2]
        a, b, c, d = (cv2.resize(tile, (width, height)) for tile in self._tiles[:_TILES])
        banner = np.zeros((44, 2 * width, 3), np.uint8)
        text = f'{score}. Blue: ground. Orange: obstacle. Grey: unknown.'
        font, scale = cv2.FONT_HERSHEY_SIMPLEX, width / 800
        cv2.putText(banner, text, (10, 30), font, scale, (255,) * 3, 1, cv2.LINE_AA)
        picture = np.vstack([banner, np.hstack([a, b]), np.hstack([c, d])])
        try:
            with open(self._settings.picture, 'xb') as file:
                file.write(cv2.imencode('.png', picture)[1].tobytes())
        except OSError as error:
            raise InputError(
                f'cannot write {self._settings.picture} ({error.strerror}): name a new file'
            ) from error


def _give_up() -> None:
    raise TerrainError("no masks arrive to be scored: see the node's log, and keep the log looping")
