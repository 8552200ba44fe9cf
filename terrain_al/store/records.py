"""What a session file holds, as values."""

import dataclasses
import enum
from typing import Any, NamedTuple

from terrain_al.images.windows import Box


class Source(str, enum.Enum):
    """Where a label came from. The values are written in the session file."""

    QUESTION = 'question'  # The operator answered a question.
    POINTED = 'pointed'  # The operator chose the spot, usually to correct the mask.
    PAINTED = 'painted'  # It was taken from a painted mask.
    CHECK = 'check'  # The operator answered about a window drawn at random.
    DEPTH = 'depth'  # The robot's own, by the shape of the ground.
    DRIVING = 'driving'  # The robot's own, from where it drove.
    NETWORK = 'network'  # The robot's own, from what the network is sure of.


OWN_SOURCES = (Source.DEPTH, Source.DRIVING, Source.NETWORK)


class Answer(NamedTuple):
    """What was said of a window, and by what means."""

    value: int
    source: Source
    kind: str = ''  # Of ground.
    predicted: int | None = None  # In a check, the model's own answer before it learnt this one.


class Window(NamedTuple):
    """A window that was asked about or taught."""

    picture: str
    box: Box
    colour: bool  # Whether its picture is in colour.
    camera: str = ''


Changes = dict[int, Answer | None]  # By window id. None sets a label aside.


class Step(NamedTuple):
    """One change to the labels."""

    author: str  # Empty if nobody was named.
    changes: Changes
    undone: bool = False


@dataclasses.dataclass
class Contents:
    """All of a session file but its pixels."""

    meta: dict[str, Any] = dataclasses.field(default_factory=dict)
    windows: dict[int, Window] = dataclasses.field(default_factory=dict)
    steps: dict[int, Step] = dataclasses.field(default_factory=dict)  # Oldest first.
    own: dict[int, Answer] = dataclasses.field(default_factory=dict)  # The robot's, by window id.
