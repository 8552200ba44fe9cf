"""The parameters of `terrain_node`, and the settings that they come to for each of its parts."""

import dataclasses
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter

from terrain_al.console.settings import ConsoleSettings
from terrain_al.errors import InputError
from terrain_al.images.body import parse_body
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.ros.parameters import Overrides, parameter_name
from terrain_al.ros.settings import (
    NODE_SETTINGS,
    RIG_PARTS,
    NodeSettings,
    camera_names,
    field_of,
    live_fields,
    rig_settings,
)
from terrain_al.session.config import Config
from terrain_al.session.keeper import Rigs
from terrain_al.settings import Settings


@dataclasses.dataclass(frozen=True)
class AllSettings:
    """Every parameter, by the part that reads it."""

    node: NodeSettings
    learning: Config | None  # Only what the user set: the session file has the rest.
    navigation: NavigationSettings
    console: ConsoleSettings
    rigs: Settings  # Of the named cameras.

    def __post_init__(self) -> None:
        for name in filter(None, self.cameras):
            try:
                parse_body(self.of_camera(name)[1] or '')
            except InputError as error:
                raise InputError(f'{name}: {error}'.replace('camera.', f'{name}.')) from None

    @property
    def cameras(self) -> tuple[str, ...]:
        """Their names."""
        return camera_names(self.node.cameras)

    def of_camera(self, name: str) -> tuple[NavigationSettings, str | None]:
        """Return a camera's settings, and its outline of the robot if that is not the session's."""
        if not name:
            return self.navigation, None
        own = {field_of('', part): getattr(self.rigs, field_of(name, part)) for part in RIG_PARTS}
        body = own.pop('body')
        return dataclasses.replace(self.navigation, **own), body


class Configuration:
    """Reads the parameters. `follow` gets each later change, and may refuse it by raising."""

    def __init__(self, node: Node, follow: Callable[[AllSettings, str | None], None]) -> None:
        self._node, self._follow = node, follow
        listed = node.get_parameter_or('cameras', Parameter('cameras', value='')).value
        cameras = camera_names(NodeSettings(cameras=listed).cameras)
        rigs, live = rig_settings(cameras), live_fields(cameras)
        self._given = given = Overrides(node, *NODE_SETTINGS, rigs, live=live, apply=self._change)
        for part in RIG_PARTS if cameras[0] else ():
            if (name := parameter_name(field_of('', part))) in given:
                raise InputError(f'with cameras, {name} belongs to none: set {cameras[0]}.{part}')
        own = given.read(NodeSettings)
        learning = self._learning(own)
        given.declare(learning or Config())
        self.settings = AllSettings(
            own,
            learning,
            given.read(NavigationSettings),
            given.read(ConsoleSettings),
            given.read(rigs),
        )
        self._at_start = {
            name: node.get_parameter(name).value for name in map(parameter_name, live)
        }
        self._chosen = {name for name in self._at_start if name in given}
        self._stored: dict[str, Any] = {}

    def opened(self, config: Config, rigs: Rigs) -> None:
        """Take up what a session file holds, except for what the user has set."""
        self._given.declare(config)
        self._given.declare(dataclasses.replace(self.settings.node, preset=config.recipe))
        stored = self._parameters(rigs)
        self._stored = {n: v for n, v in stored.items() if n in self._chosen or n == 'body'}
        self.adopt(rigs)

    def adopt(self, rigs: Rigs) -> None:
        """Put in force whatever has been set up or forgotten in the console since the last call."""
        before, self._stored = self._stored, self._parameters(rigs)
        changes = [
            Parameter(name, value=self._stored.get(name, first))
            for name, first in self._at_start.items()
            if before.get(name) != self._stored.get(name)
        ]
        if changes and not (result := self._node.set_parameters_atomically(changes)).successful:
            self._node.get_logger().error(f'The stored set-up is not in force: {result.reason}')

    def _parameters(self, rigs: Rigs) -> dict[str, Any]:
        return {
            parameter_name(field_of(camera, part)): value
            for camera in self.settings.cameras
            for part, value in rigs.get(camera, {}).items()
        }

    def _learning(self, node: NodeSettings, **changes: Any) -> Config | None:
        preset = node.preset if 'preset' in self._given else None
        return Config.given(preset, self._given.of(Config) | changes)

    def _change(self, changes: dict[str, Any]) -> None:
        """Put new values of live fields in force, or raise a TerrainError and change nothing."""
        old, body = self.settings, changes.pop('body', None)
        rigs = {name: changes.pop(name) for name in old.rigs.declared() if name in changes}
        new = dataclasses.replace(
            old,
            learning=old.learning if body is None else self._learning(old.node, body=body),
            navigation=dataclasses.replace(old.navigation, **changes),
            rigs=dataclasses.replace(old.rigs, **rigs),
        )
        self._follow(new, body)
        self.settings = new
