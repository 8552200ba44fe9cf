"""All that a configured node holds, and the path of one frame through it."""

import contextlib
import dataclasses
import time
from pathlib import Path
from typing import Protocol, TypeVar

from rclpy.node import Node

from terrain_al.console.settings import ConsoleSettings
from terrain_al.console.token import load_token
from terrain_al.ros.camera import FrameMessage, FrameMeter, decode, info_topic
from terrain_al.ros.complaints import Complaints, one_line
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation import Navigation
from terrain_al.ros.navigation_settings import NavigationSettings
from terrain_al.ros.outputs import ImageOutput
from terrain_al.ros.questions import Questions
from terrain_al.ros.recent import RecentFrames
from terrain_al.ros.settings import NodeSettings
from terrain_al.ros.teaching import Teaching
from terrain_al.session.config import Config
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker
from terrain_al.vision.drawing import overlay


class _Destroyable(Protocol):
    def destroy(self) -> None: ...


Part = TypeVar('Part', bound=_Destroyable)


@dataclasses.dataclass(frozen=True)
class AllSettings:
    """Every parameter of `terrain_node`, by the part that reads it."""

    node: NodeSettings
    learning: Config
    navigation: NavigationSettings
    console: ConsoleSettings


class Pipeline:
    """The session in its worker, with every topic and service that leads in or out."""

    def __init__(self, node: Node, settings: AllSettings, session_path: Path) -> None:
        self.meter = FrameMeter()
        self.refusal = ''  # Why the last frame gave no mask.
        self.fault = ''  # Why the last frame's mask is all unknown.
        self._complain = Complaints(node.get_logger().error)
        self._recent = RecentFrames(settings.node.teach_memory * 1_000_000)
        self._console = None
        with contextlib.ExitStack() as parts:

            def own(part: Part) -> Part:
                parts.callback(part.destroy)
                return part

            self.worker = Worker(parts.enter_context(Session(session_path, settings.learning)))
            mailbox = own(Mailbox(node))
            self._mask = own(ImageOutput(node, '~/mask'))
            self._confidence = own(ImageOutput(node, '~/confidence'))
            self._overlay = own(ImageOutput(node, '~/overlay', compressed=True))
            self.navigation = own(
                Navigation(
                    node,
                    settings.navigation,
                    info_topic=info_topic(node),
                    body=settings.learning.body,
                )
            )
            self.questions = own(
                Questions(node, self.worker, mailbox, settings.learning.batch_size)
            )
            own(Teaching(node, self.worker, mailbox, self.questions, self._recent))
            parts.callback(mailbox.deliver)  # The last answers are still acknowledged.
            parts.callback(self.worker.stop)
            if settings.console.console:
                from terrain_al.console.server import Console  # aiohttp is slow to import.

                self._console = Console(
                    self.worker, settings.console, token=load_token(session_path)
                )
                node.get_logger().info(f'The console is at {self._console.start()}')
                parts.callback(self._console.stop)
            self.worker.start()
            self.destroy = parts.pop_all().close

    def receive(self, message: FrameMessage) -> None:
        """Segment one frame. Whatever is wrong with it, the node runs on."""
        arrival = time.monotonic()
        try:
            latency = self._segment(message) - arrival
            self.refusal = ''
        except Exception as error:
            latency = 0.0
            self.refusal = one_line(error)
            self.meter.refused += 1
            self._complain(f'Refused a frame: {self.refusal}')
        self.meter.add(stamp_ns(message.header), arrival, latency)

    def _segment(self, message: FrameMessage) -> float:
        """Publish a frame's outputs, the most urgent first. Return when the mask went out."""
        header, bgr, model = message.header, decode(message), self.worker.snapshot.model
        result = model.segment(bgr)
        self._mask.publish(header, lambda: result.mask)
        masked = time.monotonic()
        self.navigation.publish(header, result, model)
        self._confidence.publish(header, lambda: result.confidence)
        self._overlay.publish(header, lambda: overlay(bgr, result.mask))
        if self._console:
            self._console.show(bgr, result)
        self._recent.add(message)
        self.fault = result.fault
        if not result.fault:
            self.worker.offer(bgr, header)
        return masked
