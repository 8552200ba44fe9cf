"""The settings of the robot's node itself. This module does not import ROS."""

import dataclasses
import functools

from terrain_al.console.settings import ConsoleSettings
from terrain_al.errors import InputError
from terrain_al.geometry.robot import Robot
from terrain_al.ros.navigation.settings import MOUNT_PARTS, NavigationSettings
from terrain_al.session.config import PRESETS, Config
from terrain_al.settings import Settings, check_names, items_of, setting

RIG_PARTS = (*MOUNT_PARTS, 'image', 'body')
_MOST_CAMERAS = 6


@dataclasses.dataclass(frozen=True)
class NodeSettings(Settings):
    """What `terrain_node` reads besides the learner's, the scan's and the console's settings."""

    preset: str = setting(
        'default', 'The recipe, which also sets kernel, lambda1, lambda2 and svm_c', choices=PRESETS
    )
    session: str = setting(
        '', 'The file that keeps the labels; if empty, one per namespace under the ROS home'
    )
    autostart: bool = setting(True, 'Configure and activate without a lifecycle manager')
    cameras: str = setting(
        '',
        'The names of several cameras, as in [front, rear]; each has its own topics',
        listed=True,
    )
    image_transport: str = setting(
        'raw', 'Read the image topic, or its /compressed topic', choices=('raw', 'compressed')
    )
    use_depth: str = setting(
        'auto',
        'Use depth or points once they come, wait for them from the start, or ignore them',
        choices=('auto', 'always', 'never'),
    )
    self_teach: bool = setting(False, 'The robot labels for itself, from depth and where it drove')
    frame_timeout: float = setting(
        2.0, 'Seconds without a frame before the camera is reported silent', 0.1, 600.0
    )
    teach_memory: int = setting(
        40, 'Megabytes of recent frames kept for the teach topics to point into', 1, 4096
    )


def camera_names(cameras: str) -> tuple[str, ...]:
    """Return the names in the setting `cameras`. With none, the only camera has the name ''."""
    names = items_of(cameras)
    check_names('cameras', names, ('camera', 'robot', 'teach'))
    if len(names) > _MOST_CAMERAS:
        raise InputError(f'cameras has {len(names)} names: give at most {_MOST_CAMERAS}')
    return tuple(names) or ('',)


def field_of(camera: str, part: str) -> str:
    """Return the field for a part of a camera's mount, its `image` or its `body`."""
    if camera:
        return f'{camera}__{part}'
    return part if part == 'body' else f'camera_{part}'


@functools.cache
def rig_settings(cameras: tuple[str, ...]) -> type[Settings]:
    """Return a class with the fields that named cameras have in place of `camera.*` and `body`."""
    fields = [
        (
            field_of(name, part),
            object,
            (Config if part == 'body' else NavigationSettings).like(field_of('', part)),
        )
        for name in filter(None, cameras)
        for part in RIG_PARTS
    ]
    return dataclasses.make_dataclass('RigSettings', fields, bases=(Settings,), frozen=True)


NODE_SETTINGS = (NodeSettings, Config, NavigationSettings, ConsoleSettings)


def live_fields(cameras: tuple[str, ...]) -> list[str]:
    """Return the fields that `ros2 param set` may change while the node runs."""
    rigs = (field_of(name, part) for name in cameras for part in (*MOUNT_PARTS, 'body'))
    return ['ground_z', 'range_max', *(f'robot_{name}' for name in Robot.declared()), *rigs]
