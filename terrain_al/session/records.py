"""The values that a Session hands out."""

import dataclasses
from typing import Any

from terrain_al.classes import ANSWERS
from terrain_al.frame import Origin


@dataclasses.dataclass(frozen=True)
class Query:
    """A question about a window, in the pixels of the frame with the number `frame`."""

    id: int
    frame: int
    x: int
    y: int
    width: int
    height: int
    tag: Any = dataclasses.field(default=None, compare=False)  # As given to `observe`.
    origin: Origin = dataclasses.field(default_factory=Origin)


@dataclasses.dataclass(frozen=True)
class Label:
    """An answered question or a taught window."""

    id: int
    answer: str
    doubt: float  # From 0 to 1: how much the other labels contradict this one.
    picture: str  # The same for all labels of one frame.
    source: str  # How it was made: one of the values of `store.records.Source`.


@dataclasses.dataclass(frozen=True)
class Status:
    """How far teaching has come."""

    ground: int
    obstacle: int
    unknown: int
    pool: int  # Windows that could still be asked about.
    ready: bool  # Both classes are known.
    frozen: bool
    enough: bool  # Further answers would change little.
    new_terrain: bool  # The latest frames are unlike those that were labelled.
    outdated: bool = False  # It is frozen, but this release gives another model than was checked.

    @property
    def labels(self) -> dict[str, int]:
        """The number of labels with each answer."""
        return {name: getattr(self, name) for name in ANSWERS}
