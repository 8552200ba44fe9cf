"""What an operator sends: `~/labels`, `~/teach/*`, `~/undo`, `~/reset` and `~/freeze`."""

import contextlib
import functools
import math
import re
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import rclpy.task
from diagnostic_msgs.msg import KeyValue
from geometry_msgs.msg import PointStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import SetBool, Trigger

from terrain_al.errors import InputError
from terrain_al.ros import qos
from terrain_al.ros.camera import decode
from terrain_al.ros.complaints import Complaints, one_line
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.questions import Questions
from terrain_al.ros.recent import RecentFrames
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker
from terrain_al.vision.classes import GROUND, NAMES, OBSTACLE

_INACTIVE = 'the node is not active: activate it first'


class Teaching:
    """Hands each request to the worker, and reports its outcome without waiting for it."""

    def __init__(
        self,
        node: Node,
        worker: Worker,
        mailbox: Mailbox,
        questions: Questions,
        recent: RecentFrames,
    ) -> None:
        self._worker, self._mailbox = worker, mailbox
        self._questions, self._recent = questions, recent
        self._logger = node.get_logger()
        self._complain = Complaints(self._logger.error)
        self._entities = contextlib.ExitStack()
        self.destroy = self._entities.close
        topics: list[tuple[type, str, Callable[[Any], None]]] = [
            (KeyValue, '~/labels', self._on_label),
            (PointStamped, '~/teach/ground', functools.partial(self._on_point, NAMES[GROUND])),
            (PointStamped, '~/teach/obstacle', functools.partial(self._on_point, NAMES[OBSTACLE])),
        ]
        for kind, name, callback in topics:
            guarded = functools.partial(self._receive, name, callback)
            subscription = node.create_subscription(kind, name, guarded, qos.ANSWERS)
            self._entities.callback(node.destroy_subscription, subscription)
        group = ReentrantCallbackGroup()  # A service that awaits the worker lets frames through.
        for kind, name, call in (
            (Trigger, '~/undo', _undo),
            (Trigger, '~/reset', _reset),
            (SetBool, '~/freeze', _freeze),
        ):
            service = node.create_service(kind, name, self._served(call), callback_group=group)
            self._entities.callback(node.destroy_service, service)

    def _receive(self, topic: str, callback: Callable[[Any], None], message: Any) -> None:
        try:
            if not self._questions.active:
                raise InputError(_INACTIVE)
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
        frame, x, y = self._recent.find(message.header), message.point.x, message.point.y
        if not (math.isfinite(x) and math.isfinite(y)):
            raise InputError(f'({x}, {y}) is not a pixel')

        def teach(session: Session) -> None:
            label = session.teach(decode(frame), math.floor(x), math.floor(y), word)
            self._mailbox.post(self._say, f'Saved {word} at ({x:.0f}, {y:.0f}) as label {label}')

        self._submit(f'{word} at a pixel', teach)

    def _submit(self, what: str, call: Callable[[Session], None]) -> None:
        def report(future: Future) -> None:
            if error := future.exception():
                self._mailbox.post(self._complain, f'Refused {what}: {one_line(error)}')

        self._worker.submit(call).add_done_callback(report)

    def _served(self, call: Callable[[Session, Any], str]) -> Callable[[Any, Any], Any]:
        async def serve(request: Any, response: Any) -> Any:
            if not self._questions.active:
                response.message = _INACTIVE
                return response
            done = rclpy.task.Future()
            future = self._worker.submit(lambda session: call(session, request))
            future.add_done_callback(lambda _: self._mailbox.post(done.set_result, None))
            await done
            error = future.exception()
            response.success = error is None
            response.message = future.result() if error is None else one_line(error)
            self._say(f'Asked to {call.__name__.strip("_")}: {response.message}')
            return response

        return serve

    def _say(self, line: str) -> None:
        self._logger.info(line)


def _undo(session: Session, _: Trigger.Request) -> str:
    return session.undo()


def _reset(session: Session, _: Trigger.Request) -> str:
    session.reset()
    return 'set the labels aside; undo brings them back'


def _freeze(session: Session, request: SetBool.Request) -> str:
    session.freeze(request.data)
    return 'frozen: no questions, and no labels taken' if request.data else 'learning again'
