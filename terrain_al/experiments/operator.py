"""The scripted operator, who answers from a log's true masks."""

from collections.abc import Iterable
from typing import Any, Protocol

import cv2
import numpy as np

from terrain_al.classes import NAMES, UNKNOWN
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


def answer_from(truth: np.ndarray | None, query: Rectangle) -> str:
    """Return what the true mask says of a window: unknown if it is mixed or there is no mask."""
    if truth is None:
        return NAMES[UNKNOWN]
    inside = truth[query.y : query.y + query.height, query.x : query.x + query.width]
    counts = np.bincount(as_answers(inside).ravel(), minlength=1)
    return NAMES[int(counts.argmax()) if counts.max() / inside.size >= _AGREEMENT else UNKNOWN]


def show(session: Session, frames: Iterable[LogFrame]) -> None:
    """Offer the frames that have a true mask to the pool. Only `answer` looks at that mask."""
    for frame in frames:
        if frame.truth is not None:
            session.observe(frame, tag=_PackedMask(frame.truth))


def answer(session: Session, count: int) -> Model:
    """Answer the first question `count` times, or while there is one, and return the model."""
    for _ in range(count):
        if not (queries := session.queries()):
            break
        session.answer(queries[0].id, answer_from(queries[0].tag, queries[0]))
    return session.model
