"""A ROS parameter file, read and written whole."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from terrain_al.errors import InputError

_PARAMETERS = 'ros__parameters'
_MOST_BYTES = 1_000_000


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        """Refuse a repeated key, as all that stands under the first would be dropped."""
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        first: dict[str, yaml.Node] = {}
        for key in keys:
            if first.setdefault(key.value, key) is not key:
                problem = f'{key.value} is there twice, so join the two'
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True  # ROS cannot read them.

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        return super().represent_sequence(tag, sequence, flow_style=True)


# ROS refuses a value that was left empty, but would take "null" for text.
_Dumper.add_representer(type(None), lambda to, _: to.represent_scalar('tag:yaml.org,2002:null', ''))


class Document:
    """The nodes of a parameter file. Changes to their parameters show in `text`."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path} is over 1 MB: give Nav2's parameter file")
        try:
            self._tree = _unshared(yaml.load(path.read_bytes(), _Loader))
        except yaml.YAMLError as error:
            detail = ' '.join(str(error).replace('in "<byte string>", ', 'at ').split())
            raise InputError(f'{path} is not valid YAML: {detail:.200}') from None
        except RecursionError:
            raise InputError(f'{path} has an alias within itself: write it out') from None
        self.path = path

    def find(self, node: str) -> tuple[str, dict] | None:
        """Return the full name and the parameters of the node that is so called, if it is there."""
        found = [(name, block) for name, block in _nodes(self._tree, '') if _last(name) == node]
        if len(found) > 1:
            names = ' and '.join(name for name, _ in found)
            raise InputError(
                f'{self.path} has {names}: give each robot a file, with each node once'
            )
        return found[0] if found else None

    def add(self, name: str, parameters: dict) -> dict:
        """Add a node, and return its parameters."""
        self._tree.setdefault(name, {})[_PARAMETERS] = parameters
        return parameters

    @property
    def text(self) -> str:
        """The file as it now stands, without its comments."""
        return yaml.dump(
            self._tree, Dumper=_Dumper, sort_keys=False, width=1000, allow_unicode=True
        )


def _nodes(tree: Any, name: str) -> Iterator[tuple[str, dict]]:
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if key == _PARAMETERS and isinstance(value, dict):
            yield name, value
        else:
            yield from _nodes(value, f'{name}/{key}' if name else str(key))


def _last(name: str) -> str:
    return name.rpartition('/')[2]


def _unshared(tree: Any) -> Any:
    """Copy each block that an alias repeats, so that a change to one leaves the others alone."""
    return {key: _unshared(each) for key, each in tree.items()} if isinstance(tree, dict) else tree
