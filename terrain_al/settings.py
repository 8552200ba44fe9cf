"""Settings declared once, for the node, the command line and the docs to share."""

import dataclasses
import difflib
import numbers
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from terrain_al.errors import InputError

_LONGEST_NAME = 20
_KINDS: dict[type, tuple[type, str]] = {
    bool: (bool, 'true or false'),
    int: (numbers.Integral, 'a whole number'),
    float: (numbers.Real, 'a number'),
    str: (str, 'text'),
}


@dataclasses.dataclass(frozen=True)
class Setting:
    """One setting. Its type is that of its default."""

    default: bool | int | float | str
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    listed: bool = False  # It is text with commas, for which a list of words may be given.

    def checked(self, name: str, value: Any) -> Any:
        """Return `value` as this setting's type, or raise an InputError that names it."""
        kind: Any = type(self.default)
        if self.listed and isinstance(value, list | tuple):
            value = ', '.join(map(str, value))
        check_type(name, value, kind)
        if self.choices and value not in self.choices:
            raise InputError(f'{name} must be one of {", ".join(self.choices)}, not {value!r}')
        if self.low is not None and not self.low <= value <= self.high:  # type: ignore[operator]
            raise InputError(f'{name} must be from {self.low} to {self.high}, not {value!r}')
        return kind(value)


def setting(
    default: Any,
    help: str,
    low: float | None = None,
    high: float | None = None,
    *,
    choices: Iterable[str] = (),
    listed: bool = False,
) -> Any:
    """Declare a field of a `Settings` dataclass."""
    declared = Setting(default, help, low, high, tuple(choices), listed)
    return dataclasses.field(default=default, metadata={'setting': declared})


@dataclasses.dataclass(frozen=True)
class Settings:
    """Base of the frozen dataclasses whose fields are all `setting`s; it checks them."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def like(cls, name: str) -> Any:
        """Declare a field of another class just as this one's."""
        declared = cls.declared()[name]
        return dataclasses.field(default=declared.default, metadata={'setting': declared})

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        """Return each setting by name, in the order of declaration."""
        return {field.name: field.metadata['setting'] for field in dataclasses.fields(cls)}


def check_type(name: str, value: Any, kind: type) -> None:
    """Raise an InputError unless `value` is of that kind. True and false are no numbers."""
    accepted, wording = _KINDS.get(kind, (kind, f'a {kind.__name__}'))
    truth_value = type(value).__name__ in ('bool', 'bool_')  # NumPy's too, without importing it.
    if not (truth_value if kind is bool else isinstance(value, accepted) and not truth_value):
        raise InputError(f'{name} must be {wording}, not {value!r:.60}')


def items_of(text: str) -> list[str]:
    """Return the items of a list, typed with or without brackets and quotes."""
    items = text.strip().removeprefix('[').removesuffix(']').split(',')
    return [bare for item in items if (bare := item.strip().strip('\'"').strip())]


def check_names(setting_name: str, names: Sequence[str], reserved: Sequence[str]) -> None:
    """Raise an InputError for a name that is repeated, reserved, or unfit for a topic."""
    for at, name in enumerate(names):
        if len(name) > _LONGEST_NAME or not re.fullmatch('[a-z][a-z0-9]*(_[a-z0-9]+)*', name):
            problem = (
                f'start with a letter, and use at most {_LONGEST_NAME} of a to z, digits and '
                'single underscores'
            )
        elif name in reserved:
            problem = 'it is reserved, so choose another'
        elif name in names[:at]:
            problem = 'it is repeated, so remove one'
        else:
            continue
        raise InputError(f'{setting_name} has the name {name!r:.60}: {problem}')


def as_path(name: str, value: Any) -> Path:
    """Return text or a path as a Path, with a first ~ expanded, or raise an InputError."""
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or '\0' in str(value):
        raise InputError(f'{name} must be a path, not {value!r:.60}')
    return Path(os.path.expanduser(value))


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    """Raise an InputError for the first name that is not known, with the likeliest spelling."""
    known = list(known)
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f'did you mean {close[0]}?' if close else f'there are {", ".join(known)}'
            raise InputError(f'there is no parameter {name}: {hint}')
