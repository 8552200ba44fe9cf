"""What the two launch files share. Only a real ROS 2 install can import it."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument
from launch.launch_context import LaunchContext
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from terrain_al.errors import InputError
from terrain_al.ros.demo.settings import OperatorSettings, ReplaySettings
from terrain_al.ros.parameters import declared, parameter_name
from terrain_al.ros.settings import NODE_SETTINGS, field_of, rig_settings
from terrain_al.settings import Setting, refuse_unknown

_NODE_NAMES = {'terrain_node': 'terrain_al', 'replay_node': 'replay', 'operator_node': 'operator'}
_SETTINGS = {
    'use_sim_time': Setting(False, 'Use the time on /clock, as from a bag or a simulator'),
    **declared(*NODE_SETTINGS, ReplaySettings, OperatorSettings),
}
NODE_PARAMETERS = ['use_sim_time', *declared(*NODE_SETTINGS)]


def arguments(parameters: list[str], *, namespace: str) -> list[DeclareLaunchArgument]:
    """Declare the usual arguments, and one per parameter. Left empty, that overrides nothing."""
    shipped = get_package_share_path('terrain_al') / 'config' / 'terrain_al.yaml'
    usual = [
        ('namespace', namespace, 'The namespace of the nodes'),
        ('params_file', str(shipped), "The node's parameters; the arguments below override them"),
        ('log_level', 'info', 'One of debug, info, warn, error, fatal'),
        *((name, '', _SETTINGS[name].help) for name in parameters),
    ]
    return [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, default, description in usual
    ]


def refuse_misspelt(
    context: LaunchContext, known: list[DeclareLaunchArgument], more: Sequence[str] = ()
) -> None:
    """Name an argument on the command line that is not known, which launch would ignore.

    If another launch file includes ours, the command line is that one's, and is left alone.
    """
    if any(word in ('terrain_al', context.locals.current_launch_file_path) for word in sys.argv):
        typed = (word.partition(':=')[0] for word in context.argv if ':=' in word)
        refuse_unknown(typed, [*(argument.name for argument in known), *more])


def parameter_file(context: LaunchContext) -> str:
    """Return the parameter file. launch would only warn of a missing one, and use the defaults."""
    path = os.path.expanduser(context.launch_configurations['params_file'])
    if not os.path.isfile(path):
        raise InputError(f'params_file {path} is not a file: check the path')
    return path


def node(
    executable: str, parameters: list[Any], remappings: Sequence[Any] = (), **options: Any
) -> Node:
    """Return the action that starts one of the package's executables."""
    return Node(
        package='terrain_al',
        executable=executable,
        # Given a name, launch addresses parameters to it, which outranks a file's wildcards.
        name=_NODE_NAMES[executable],
        namespace=LaunchConfiguration('namespace'),
        parameters=[source for source in parameters if source],
        remappings=remappings,
        ros_arguments=['--log-level', LaunchConfiguration('log_level')],
        output='screen',
        **options,
    )


def camera_parameters(cameras: tuple[str, ...]) -> list[str]:
    """Return the parameters that these cameras add."""
    return list(declared(rig_settings(cameras)))


def given(context: LaunchContext, names: list[str]) -> dict[str, Any]:
    """Return the parameters whose launch arguments were set."""
    texts = {name: context.launch_configurations.get(name) for name in names}
    return {name: _typed(name, text) for name, text in texts.items() if text}


def _typed(name: str, text: str) -> Any:
    part = name.rpartition('.')[2]  # A named camera's parameters are like the only camera's.
    setting = _SETTINGS.get(name) or _SETTINGS[parameter_name(field_of('', part))]
    kind = type(setting.default)
    if kind is str:
        return ParameterValue(text, value_type=str)  # A folder may be called 2024, or on.
    try:
        return {'true': True, 'false': False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return setting.checked(name, text)
