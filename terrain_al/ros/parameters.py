"""ROS parameters, made from `Settings` classes."""

from typing import Any, TypeVar

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from terrain_al.settings import Setting, Settings, refuse_unknown

S = TypeVar('S', bound=Settings)
_RCLPY_PREFIXES = ('use_sim_time', 'start_type_description_service', 'qos_overrides.')


def parameter_name(field: str) -> str:
    """Return the parameter for a field: the camera's mount is a group of its own."""
    return field.replace('camera_', 'camera.', 1) if field.startswith('camera_') else field


def fields(kind: type[Settings]) -> dict[str, str]:
    """Return the field behind each parameter. `preset` stands in for the learner's `recipe`."""
    return {parameter_name(field): field for field in kind.declared() if field != 'recipe'}


def declared(*kinds: type[Settings]) -> dict[str, Setting]:
    """Return the settings of some classes, by the name of their parameter."""
    return {name: kind.declared()[field] for kind in kinds for name, field in fields(kind).items()}


class Overrides:
    """The parameters that a node was started with, checked against the classes that declare them.

    The node must be made with `automatically_declare_parameters_from_overrides`, the only public
    way to see a misspelt name.
    """

    def __init__(self, node: Node, *kinds: type[Settings]) -> None:
        self._node = node
        self._values = {
            name: node.get_parameter(name).value
            for name in node.get_parameters_by_prefix('')
            if not name.startswith(_RCLPY_PREFIXES)
        }
        refuse_unknown(self._values, declared(*kinds))
        for name in self._values:
            node.undeclare_parameter(name)
        self._in_force: dict[str, Any] = {}
        node.add_on_set_parameters_callback(self._refuse_changes)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def of(self, kind: type[Settings]) -> dict[str, Any]:
        """Return the values that were given for `kind`, by field."""
        return {
            field: kind.declared()[field].checked(name, self._values[name])
            for name, field in fields(kind).items()
            if name in self._values
        }

    def declare(self, settings: S) -> S:
        """Make the parameters show these values, which are in force, and return `settings`."""
        for name, field in fields(type(settings)).items():
            value = self._in_force[name] = getattr(settings, field)
            if self._node.has_parameter(name):
                self._node.set_parameters([Parameter(name, value=value)])
            else:
                descriptor = _describe(settings.declared()[field])
                self._node.declare_parameter(name, value, descriptor, ignore_override=True)
        return settings

    def read(self, kind: type[S]) -> S:
        """Build and declare `kind` from its defaults and the values given."""
        return self.declare(kind(**self.of(kind)))

    def _refuse_changes(self, parameters: list[Parameter]) -> SetParametersResult:
        for parameter in parameters:
            if self._in_force.get(parameter.name, parameter.value) != parameter.value:
                reason = f'{parameter.name} is read at the start: start the node again to change it'
                return SetParametersResult(successful=False, reason=reason)
        return SetParametersResult(successful=True)


def _describe(setting: Setting) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(description=setting.help)
    if setting.choices:
        descriptor.additional_constraints = f'One of {", ".join(setting.choices)}'
    if setting.low is not None and setting.high is not None:
        if isinstance(setting.default, float):
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(setting.low), to_value=float(setting.high))
            ]
        else:
            descriptor.integer_range = [
                IntegerRange(from_value=int(setting.low), to_value=int(setting.high), step=1)
            ]
    return descriptor
