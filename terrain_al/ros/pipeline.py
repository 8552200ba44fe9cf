"""All that a configured node holds."""

import contextlib
import functools
from pathlib import Path
from typing import Protocol, TypeVar

from rclpy.node import Node

from terrain_al.console.token import load_token
from terrain_al.ros.configuration import AllSettings, Configuration
from terrain_al.ros.eye import Eye
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.playback import RemotePlayer
from terrain_al.ros.questions import Questions
from terrain_al.ros.teaching import Teaching
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker


class _Destroyable(Protocol):
    def destroy(self) -> None: ...


Part = TypeVar('Part', bound=_Destroyable)


class Pipeline:
    """The session in its worker, with every topic and service that leads in or out."""

    def __init__(self, node: Node, configuration: Configuration, session_path: Path) -> None:
        settings = configuration.settings
        with contextlib.ExitStack() as parts:

            def own(part: Part) -> Part:
                parts.callback(part.destroy)
                return part

            session = parts.enter_context(Session(session_path, settings.learning))
            self.config, self.worker = session.config, Worker(session)
            mailbox = own(Mailbox(node))
            kinds, cameras = session.kinds, settings.cameras
            self.navigation = own(Navigation(node, settings.navigation, cameras, kinds))
            self.eyes = [own(Eye(node, n, settings, self.worker, self.navigation)) for n in cameras]
            self.questions = own(Questions(node, self.worker, mailbox, self.config.batch_size))
            recent = [eye.recent for eye in self.eyes]
            own(Teaching(node, self.worker, mailbox, self.questions, recent))
            parts.callback(mailbox.deliver)  # The last answers are still acknowledged.
            parts.callback(self.worker.stop)
            if settings.console.console:
                from terrain_al.console.server import Console  # aiohttp is slow to import.

                console = Console(
                    self.worker,
                    settings.console,
                    token=load_token(session_path),
                    cameras=cameras,
                    player=own(RemotePlayer(node)),
                )
                node.get_logger().info(f'The console is at {console.start()}')
                parts.callback(console.stop)
                self.navigation.viewer = console.map
                for eye in self.eyes:
                    eye.show = functools.partial(console.show, optics=eye.optics)
                self._adopt = lambda: configuration.adopt(self.worker.snapshot.rigs)
                self.worker.listen(lambda _: mailbox.post(lambda: self._adopt()))
                parts.callback(setattr, self, '_adopt', lambda: None)  # The worker is ending.
            self.configure(settings)
            self.worker.start()
            self.destroy = parts.pop_all().close

    def configure(self, settings: AllSettings) -> None:
        """Follow new settings from the next frame on."""
        self.navigation.configure(settings.navigation)
        for eye in self.eyes:
            eye.configure(settings)
        if settings.node.self_teach:
            robot = settings.navigation.robot
            self.worker.submit(lambda session: setattr(session, 'self_teaching', robot))
