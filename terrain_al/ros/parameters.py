"""ROS parameters, made from `Settings` classes."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from terrain_al.errors import InputError, TerrainError
from terrain_al.settings import Setting, Settings, refuse_unknown

S = TypeVar('S', bound=Settings)
_RCLPY_PREFIXES = ('use_sim_time', 'start_type_description_service', 'qos_overrides.')


def parameter_name(field: str) -> str:
    """Return the parameter for a field: each camera's and the robot's are in a group."""
    return field.replace('__', '.') if '__' in field else re.sub('^(camera|robot)_', r'\1.', field)


def fields(kind: type[Settings]) -> dict[str, str]:
    """Return the field behind each parameter. `preset` stands in for the learner's `recipe`."""
    return {parameter_name(field): field for field in kind.declared() if field != 'recipe'}


def declared(*kinds: type[Settings]) -> dict[str, Setting]:
    """Return the settings of some classes, by the name of their parameter."""
    return {name: kind.declared()[field] for kind in kinds for name, field in fields(kind).items()}


class Overrides:
    """The parameters that a node was started with, checked against the classes that declare them.

    The node must be made with `automatically_declare_parameters_from_overrides`, the only public
    way to see a misspelt name. Only the `live` fields can be set later: `apply` gets their new
    values, and refuses them by raising a TerrainError.
    """

    def __init__(
        self,
        node: Node,
        *kinds: type[Settings],
        live: Collection[str] = (),
        apply: Callable[[dict[str, Any]], object] = dict,
    ) -> None:
        self._node, self._apply, self._declared = node, apply, declared(*kinds)
        self._live = {parameter_name(field): field for field in live}
        self._values = {
            name: node.get_parameter(name).value
            for name in node.get_parameters_by_prefix('')
            if not name.startswith(_RCLPY_PREFIXES)
        }
        refuse_unknown(self._values, self._declared)
        for name in self._values:
            node.undeclare_parameter(name)
        self._in_force: dict[str, Any] = {}
        node.add_on_set_parameters_callback(self._on_set)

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
                descriptor.dynamic_typing = name in self._live  # Or a height of 1 would be refused.
                self._node.declare_parameter(name, value, descriptor, ignore_override=True)
        return settings

    def read(self, kind: type[S]) -> S:
        """Build and declare `kind` from its defaults and the values given."""
        return self.declare(kind(**self.of(kind)))

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        changed = {
            p.name: p.value for p in parameters if self._in_force.get(p.name, p.value) != p.value
        }
        try:
            for name in changed.keys() - self._live:
                raise InputError(f'{name} is read at the start: start the node again to change it')
            values = {name: self._declared[name].checked(name, changed[name]) for name in changed}
            if values:
                self._apply({self._live[name]: value for name, value in values.items()})
        except TerrainError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._in_force |= values
        self._values |= values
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
