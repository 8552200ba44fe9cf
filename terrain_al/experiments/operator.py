"""The scripted operator, who answers from a log's true masks."""

from typing import Protocol

import numpy as np

from terrain_al.vision.classes import GROUND, NAMES, OBSTACLE, SKY, UNKNOWN

_AGREEMENT = 0.7  # The share of a window that one class must fill for the answer to name it.


class Window(Protocol):
    """Anything that names a rectangle of a frame, such as a Query or a Box."""

    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...


def answer_from(truth: np.ndarray | None, query: Window) -> str:
    """Return what the true mask says of a window: unknown if it is mixed or there is no mask."""
    if truth is None:
        return NAMES[UNKNOWN]
    inside = truth[query.y : query.y + query.height, query.x : query.x + query.width]
    if np.mean(inside == GROUND) >= _AGREEMENT:
        return NAMES[GROUND]
    if np.mean((inside == OBSTACLE) | (inside == SKY)) >= _AGREEMENT:
        return NAMES[OBSTACLE]
    return NAMES[UNKNOWN]
