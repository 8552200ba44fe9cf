"""All that a configured node holds, and the path of one frame through it."""

import contextlib
import dataclasses
import time
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from rclpy.node import Node

from terrain_al.console.settings import ConsoleSettings
from terrain_al.console.token import load_token
from terrain_al.images.drawing import overlay
from terrain_al.model.base import Segmentation
from terrain_al.ros.camera import FrameMessage, FrameMeter, info_topic, to_frame
from terrain_al.ros.complaints import Complaints, one_line
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation.liveness import Liveness
from terrain_al.ros.navigation.motion import Motion
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.ros.outputs import ImageOutput
from terrain_al.ros.questions import Questions
from terrain_al.ros.recent import RecentFrames
from terrain_al.ros.settings import NodeSettings
from terrain_al.ros.teaching import Teaching
from terrain_al.session.config import Config
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker


class _Destroyable(Protocol):
    def destroy(self) -> None: ...


Part = TypeVar('Part', bound=_Destroyable)


@dataclasses.dataclass(frozen=True)
class AllSettings:
    """Every parameter of `terrain_node`, by the part that reads it."""

    node: NodeSettings
    learning: Config | None  # Only what the user set: the session file has the rest.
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

            session = parts.enter_context(Session(session_path, settings.learning))
            self.config, self.worker = session.config, Worker(session)
            mailbox = own(Mailbox(node))
            self._mask = own(ImageOutput(node, '~/mask'))
            self._confidence = own(ImageOutput(node, '~/confidence'))
            self._overlay = own(ImageOutput(node, '~/overlay', compressed=True))
            self.motion = own(Motion(node))
            self.liveness = Liveness(node, self.motion)
            self.navigation = own(
                Navigation(node, settings.navigation, self.motion, info_topic=info_topic(node))
            )
            self.questions = own(Questions(node, self.worker, mailbox, self.config.batch_size))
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
        """Publish a frame's outputs, the most urgent first. Whatever fails, the node runs on."""
        arrival, header, model = time.monotonic(), message.header, self.worker.snapshot.model
        try:
            frame = to_frame(message)
            scan_header, result = self.liveness.judge(frame, header), model.segment(frame)
            if self.liveness.false:
                result = Segmentation(np.zeros_like(result.mask), fault=self.liveness.fault)
            self._mask.publish(header, lambda: result.mask)
        except Exception as error:
            self.refusal = one_line(error)
            self.meter.refused += 1
            self.meter.add(stamp_ns(header), arrival, 0.0)
            self._complain(f'Refused a frame: {self.refusal}')
            return
        self.refusal, self.fault = '', result.fault
        self.meter.add(stamp_ns(header), arrival, time.monotonic() - arrival)
        mask = np.zeros_like(result.mask) if self.liveness.fault else result.mask
        self.navigation.publish(scan_header, mask, model)
        self._recent.add(message)
        if self._console:
            self._console.show(frame.bgr, result)
        if not result.fault:
            self.worker.offer(frame)
        try:
            self._confidence.publish(header, lambda: result.confidence)
            self._overlay.publish(header, lambda: overlay(frame.bgr, result.mask))
        except Exception as error:
            self._complain(f'Could not draw a picture: {one_line(error)}')
