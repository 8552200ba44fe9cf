"""All that a configured node holds."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Protocol, TypeVar

from rclpy.node import Node

from terrain_al.console.settings import ConsoleSettings
from terrain_al.console.token import load_token
from terrain_al.ros.eye import Eye
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.navigation.settings import NavigationSettings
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
        recent = RecentFrames(settings.node.teach_memory * 1_000_000)
        self._self_teach = settings.node.self_teach
        with contextlib.ExitStack() as parts:

            def own(part: Part) -> Part:
                parts.callback(part.destroy)
                return part

            session = parts.enter_context(Session(session_path, settings.learning))
            self.config, self.worker = session.config, Worker(session)
            mailbox = own(Mailbox(node))
            self.navigation = own(Navigation(node, settings.navigation))
            self.eye = own(Eye(node, settings.node, self.worker, self.navigation, recent))
            self.questions = own(Questions(node, self.worker, mailbox, self.config.batch_size))
            own(Teaching(node, self.worker, mailbox, self.questions, recent))
            parts.callback(mailbox.deliver)  # The last answers are still acknowledged.
            parts.callback(self.worker.stop)
            if settings.console.console:
                from terrain_al.console.server import Console  # aiohttp is slow to import.

                console = Console(self.worker, settings.console, token=load_token(session_path))
                node.get_logger().info(f'The console is at {console.start()}')
                parts.callback(console.stop)
                self.eye.show = lambda frame, result: console.show(frame.bgr, result)
            self.configure(settings.navigation)
            self.worker.start()
            self.destroy = parts.pop_all().close

    def configure(self, settings: NavigationSettings) -> None:
        """Follow new settings from the next frame on."""
        self.navigation.configure(settings)
        if self._self_teach:
            self.worker.submit(lambda session: setattr(session, 'self_teaching', settings.robot))
