"""What every kind of log gives: frames, one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from terrain_al.frame import Frame

CAMERA_FRAME = 'camera'  # The optical frame of what is rendered, converted or replayed.


@dataclass(frozen=True, eq=False)
class LogFrame(Frame):
    """One frame of a log. Its `bgr` may be read-only."""

    truth: np.ndarray | None = None  # uint8 (height, width), of the values in `classes`.
    name: str = ''  # Unique in its log, and fit to be a file's stem.
    _: KW_ONLY
    tilt: tuple[float, float] | None = None  # The base frame's roll and pitch (rad), by an IMU.
    kinds: np.ndarray | None = None  # Like `truth`, with the id of each ground pixel's kind.


class Log(ABC):
    """Frames in order. Each pass reads them afresh, and holds one at a time."""

    name: str
    labelled: bool = False  # Some frames have a `truth`; others may still lack it.
    has_depth: bool = False  # Frames should have `depth` or `points`; some may still lack it.
    rate: float | None = None  # Hz, where the log records it.

    @abstractmethod
    def __iter__(self) -> Iterator[LogFrame]:
        """Yield the frames from the first."""

    @abstractmethod
    def __len__(self) -> int:
        """Return the number of frames that the log claims; a damaged one may yield fewer."""
