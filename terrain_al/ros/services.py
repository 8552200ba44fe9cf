"""`~/check`, `~/undo`, `~/redo`, `~/reset`, `~/drop_robot_labels` and `~/freeze`.

They last as long as the node, so that a call in flight gets its reply whatever the lifecycle does.
"""

from collections.abc import Callable
from typing import Any

import rclpy.task
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import SetBool, Trigger

from terrain_al.ros.complaints import one_line
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.teaching import INACTIVE
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker


class Services:
    """Hands each call to `worker`, which is None while the node is not active."""

    def __init__(self, node: Node) -> None:
        self.worker: Worker | None = None
        self._logger, self._mailbox = node.get_logger(), Mailbox(node)
        group = ReentrantCallbackGroup()  # A service that awaits the worker lets frames through.
        for kind, name, call in (
            (Trigger, 'check', _check),
            (Trigger, 'undo', _undo),
            (Trigger, 'redo', _redo),
            (Trigger, 'reset', _reset),
            (Trigger, 'drop_robot_labels', _drop_own),
            (SetBool, 'freeze', _freeze),
        ):
            node.create_service(kind, f'~/{name}', self._served(name, call), callback_group=group)

    def _served(self, name: str, call: Callable[[Session, Any], str]) -> Callable[[Any, Any], Any]:
        async def serve(request: Any, response: Any) -> Any:
            if self.worker is None:
                response.message = INACTIVE
                return response
            done = rclpy.task.Future()
            future = self.worker.submit(lambda session: call(session, request))
            future.add_done_callback(lambda _: self._mailbox.post(done.set_result, None))
            await done
            error = future.exception()
            response.success = error is None
            response.message = future.result() if error is None else one_line(error)
            self._logger.info(f'Asked to {name}: {response.message}')
            return response

        return serve


def _check(session: Session, _: Trigger.Request) -> str:
    session.check()
    return 'the next questions check the mask; the diagnostics will give the outcome'


def _undo(session: Session, _: Trigger.Request) -> str:
    return session.reverse().text


def _redo(session: Session, _: Trigger.Request) -> str:
    return session.redo()


def _reset(session: Session, _: Trigger.Request) -> str:
    session.reset()
    return 'set the labels aside; undo brings them back'


def _drop_own(session: Session, _: Trigger.Request) -> str:
    return f"dropped {session.drop_own_labels()} labels of the robot's"


def _freeze(session: Session, request: SetBool.Request) -> str:
    session.freeze(request.data)
    return 'frozen: no questions, and no labels taken' if request.data else 'learning again'
