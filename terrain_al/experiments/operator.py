"""The scripted operator, who answers from a log's true masks."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import cv2
import numpy as np

from terrain_al.classes import GROUND, NAMES, UNKNOWN
from terrain_al.images.masks import as_answers
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model
from terrain_al.session.session import Session

_AGREEMENT = 0.7  # The share of a window that one class must fill for the answer to name it.


class Rectangle(Protocol):
    """Anything that names a rectangle of a frame, such as a Query or a Box."""

    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...


class _PackedMask:
    """A mask that takes a hundredth of the memory, and can still be sliced."""

    def __init__(self, mask: np.ndarray) -> None:
        self._png = cv2.imencode('.png', mask)[1]

    def __getitem__(self, window: Any) -> Any:
        return np.asarray(cv2.imdecode(self._png, cv2.IMREAD_UNCHANGED))[window]


class _Truth(_PackedMask):
    """A frame's true mask, with its kinds if it has any."""

    def __init__(self, mask: np.ndarray, kinds: np.ndarray | None) -> None:
        super().__init__(mask)
        self.kinds = None if kinds is None else _PackedMask(kinds)


def answer_from(truth: Any, query: Rectangle, words: Sequence[str] = NAMES) -> str:
    """Return what the true mask says of a window: unknown if it is mixed or there is no mask.

    If the mask came from `show` with kinds, and one of them fills the window, that is named.
    """
    if truth is None:
        return NAMES[UNKNOWN]
    window = np.s_[query.y : query.y + query.height, query.x : query.x + query.width]
    inside, kinds = truth[window], getattr(truth, 'kinds', None)
    value = _filling(as_answers(inside))
    if kinds is not None and value == GROUND and len(words) > len(NAMES):
        value = _filling(as_answers(inside, kinds[window])) or GROUND
    return words[value]


def show(session: Session, frames: Iterable[LogFrame]) -> None:
    """Offer the frames that have a true mask to the pool. Only `answer` looks at that mask."""
    for frame in frames:
        if frame.truth is not None:
            session.observe(frame, tag=_Truth(frame.truth, frame.kinds))


def answer(session: Session, count: int) -> Model:
    """Answer the first question `count` times, or while there is one, and return the model."""
    for _ in range(count):
        if not (queries := session.queries()):
            break
        first = queries[0]
        session.answer(first.id, answer_from(first.tag, first, session.kinds.words))
    return session.model


def _filling(answers: np.ndarray) -> int:
    counts = np.bincount(answers.ravel(), minlength=1)
    return int(counts.argmax()) if counts.max() / answers.size >= _AGREEMENT else UNKNOWN
