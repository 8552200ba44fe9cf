"""The values that a Session hands out."""

import dataclasses
from typing import Any

from terrain_al.classes import ANSWERS
from terrain_al.frame import Origin
from terrain_al.session.score import Score
from terrain_al.store.records import OWN_SOURCES, Source

# Questions lie near the boundary, so a quarter of true answers have a doubt over 0.5.
# `benchmarks.doubts` shows what each bound marks.
DOUBTED = 0.7
NO_FRAME = -1


@dataclasses.dataclass(frozen=True)
class Query:
    """A question about a window, in the pixels of the frame with the number `frame`.

    One that was recalled from the file has NO_FRAME, and is in the pixels of its kept picture.
    """

    id: int
    frame: int
    x: int
    y: int
    width: int
    height: int
    tag: Any = dataclasses.field(default=None, compare=False)  # As given to `observe`.
    origin: Origin = dataclasses.field(default_factory=Origin)
    check: bool = False  # It was drawn at random, to score the mask.


@dataclasses.dataclass(frozen=True)
class Label:
    """An answered question or a taught window."""

    id: int
    answer: str  # The name of its kind, if it has one.
    doubt: float  # From 0 to 1: how much the other labels contradict this one.
    picture: str  # The same for all labels of one frame.
    source: str  # How it was made: one of the values of `store.records.Source`.
    number: int  # Counts the operator's labels from 1 as they were made. The robot's have 0.

    @property
    def own(self) -> bool:
        """Whether the robot made it."""
        return Source(self.source) in OWN_SOURCES

    @property
    def doubted(self) -> bool:
        """Whether the other labels contradict it enough to be worth a second look."""
        return self.doubt >= DOUBTED


@dataclasses.dataclass(frozen=True)
class Edits:
    """Where the history stands."""

    next_number: int = 1  # The `number` that a new label would get.
    can_undo: frozenset[str] = frozenset()  # Authors.
    can_redo: frozenset[str] = frozenset()


@dataclasses.dataclass(frozen=True)
class Status:
    """How far teaching has come."""

    ground: int
    obstacle: int
    unknown: int
    pool: int  # Windows that could still be asked about.
    ready: bool  # Both classes are known.
    frozen: bool
    enough: bool  # The last check was good, and the terrain is as it was then.
    new_terrain: bool  # The latest frames are unlike those that were labelled.
    own: int = 0  # Labels that the robot made for itself. The counts above leave them out.
    outdated: bool = False  # It is frozen, but this release gives another model than was checked.
    kinds: dict[str, int] = dataclasses.field(default_factory=dict)  # `ground` counts these too.
    checking: int = 0  # Questions left of the check that is under way.
    score: Score | None = None  # Of the last check, until the terrain changes.

    @property
    def labels(self) -> dict[str, int]:
        """The number of labels with each answer."""
        return self.kinds | {name: getattr(self, name) for name in ANSWERS}
