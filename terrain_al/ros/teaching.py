"""What an operator sends: `~/labels` and `~/teach/*`."""

import contextlib
import functools
import math
import re
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from diagnostic_msgs.msg import KeyValue
from geometry_msgs.msg import PointStamped
from rclpy.node import Node

from terrain_al.classes import DECIDED, NAMES
from terrain_al.errors import InputError
from terrain_al.ros import qos
from terrain_al.ros.camera import to_frame
from terrain_al.ros.complaints import Complaints, one_line
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.questions import Questions
from terrain_al.ros.recent import RecentFrames, of_camera
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker

INACTIVE = 'the node is not active: activate it first'


class Teaching:
    """Hands each request to the worker, and reports its outcome without waiting for it."""

    def __init__(
        self,
        node: Node,
        worker: Worker,
        mailbox: Mailbox,
        questions: Questions,
        recent: list[RecentFrames],
    ) -> None:
        self._worker, self._mailbox = worker, mailbox
        self._questions, self._recent = questions, recent
        self._logger = node.get_logger()
        self._complain = Complaints(self._logger.error)
        self._entities = contextlib.ExitStack()
        self.destroy = self._entities.close
        topics: list[tuple[type, str, Callable[[Any], None]]] = [
            (KeyValue, '~/labels', self._on_label),
        ]
        for word in *(NAMES[value] for value in DECIDED), *worker.snapshot.model.kinds.names:
            topics.append(
                (PointStamped, f'~/teach/{word}', functools.partial(self._on_point, word))
            )
        for kind, name, callback in topics:
            guarded = functools.partial(self._receive, name, callback)
            subscription = node.create_subscription(kind, name, guarded, qos.ANSWERS)
            self._entities.callback(node.destroy_subscription, subscription)

    def _receive(self, topic: str, callback: Callable[[Any], None], message: Any) -> None:
        try:
            if not self._questions.active:
                raise InputError(INACTIVE)
            callback(message)
        except InputError as error:
            self._complain(f'Refused a message on {topic}: {one_line(error)}')

    def _on_label(self, message: KeyValue) -> None:
        if not re.fullmatch(r'\s*[0-9]{1,10}\s*', message.key):
            raise InputError(f"the key must be a question's id, such as 3, not {message.key!r:.40}")
        query_id = int(message.key)

        def answer(session: Session) -> None:
            session.answer(query_id, message.value)
            # Posted from here, it is sure to come before the snapshot that lacks the question.
            self._mailbox.post(self._questions.acknowledge, query_id)

        self._submit(f'the answer to {query_id}', answer)

    def _on_point(self, word: str, message: PointStamped) -> None:
        recent = of_camera(self._recent, message.header)
        frame, x, y = recent.find(message.header), message.point.x, message.point.y
        if not (math.isfinite(x) and math.isfinite(y)):
            raise InputError(f'({x}, {y}) is not a pixel')

        def teach(session: Session) -> None:
            label = session.teach(
                to_frame(frame, recent.camera), math.floor(x), math.floor(y), word
            )
            self._mailbox.post(self._say, f'Saved {word} at ({x:.0f}, {y:.0f}) as label {label}')

        self._submit(f'{word} at a pixel', teach)

    def _submit(self, what: str, call: Callable[[Session], None]) -> None:
        def report(future: Future) -> None:
            if error := future.exception():
                self._mailbox.post(self._complain, f'Refused {what}: {one_line(error)}')

        self._worker.submit(call).add_done_callback(report)

    def _say(self, line: str) -> None:
        self._logger.info(line)
