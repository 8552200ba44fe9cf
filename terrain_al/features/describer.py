"""What every describer does: it cuts a frame into cells, and gives each the same named features."""

import abc
import dataclasses
import functools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.frame import Frame
from terrain_al.images.windows import Box


@dataclasses.dataclass(frozen=True, eq=False)
class FeatureGrid:
    """The features of one frame. Several threads read them, so none may write."""

    names: tuple[str, ...]
    planes: np.ndarray  # (len(names), rows, columns)
    summary: np.ndarray  # What the frame's terrain is like as a whole.
    fine: np.ndarray  # Planes at a finer scale, for the edges of a mask.
    emptiness: float = -1.0  # From -1 to 1: the opinion that the lower half shows nothing.
    # How sharply the colour changes from each row of the network's input to the next, in each
    # column of the fine planes.
    steps: np.ndarray | None = None

    def __getitem__(self, name: str) -> np.ndarray:
        return self.planes[self.names.index(name)]

    @functools.cached_property
    def descriptors(self) -> np.ndarray:
        """The (cells, features) view of the planes, row by row."""
        return self.planes.reshape(len(self.planes), -1).T

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and columns of cells."""
        return self.planes.shape[1:]

    def finer(self, plane: np.ndarray) -> np.ndarray:
        """Return a plane of cells, interpolated to the size of the fine planes."""
        return cv2.resize(plane, self.fine.shape[:0:-1])

    def at(self, places: np.ndarray) -> np.ndarray:
        """Return the features at (n, 2) places, x and y from 0 to 1, interpolated between cells."""
        down, across = (
            np.maximum(1 - abs((at * size - 0.5).clip(0, size - 1)[:, None] - np.arange(size)), 0)
            for at, size in zip(places.T[::-1], self.shape, strict=True)
        )
        return np.einsum('nr,drn->nd', down, self.planes @ across.T)


class Examples(NamedTuple):
    """What n windows contribute to learning."""

    descriptors: np.ndarray  # (n, d)
    places: np.ndarray  # (n, 2): the x and y of each window's middle, from 0 to 1.
    summaries: np.ndarray  # (n, s): of each window's frame.

    def of(self, rows: np.ndarray) -> 'Examples':
        """Return some of the windows."""
        return Examples(*(part[rows] for part in self))


class Describer(abc.ABC):
    """A frozen dataclass whose fields are its tuned numbers."""

    @property
    @abc.abstractmethod
    def version(self) -> str:
        """Changes whenever the features do, so that stored ones are computed again."""

    @property
    @abc.abstractmethod
    def sizes(self) -> tuple[int, int]:
        """The number of features of a cell, and of a frame's summary."""

    @abc.abstractmethod
    def side(self, shape: tuple[int, ...]) -> int:
        """Return the side of a window in a picture of that shape."""

    @abc.abstractmethod
    def boxes(self, shape: tuple[int, ...]) -> np.ndarray:
        """Return the (cells, 4) window of each cell in a picture of that shape."""

    @abc.abstractmethod
    def examples(self, picture: np.ndarray, boxes: Sequence[Box]) -> Examples:
        """Return what windows anywhere in a kept picture contribute to learning."""

    @abc.abstractmethod
    def _describe(self, bgr: np.ndarray) -> FeatureGrid:
        """Compute the features."""

    def describe(self, frame: Frame) -> FeatureGrid:
        """Return a frame's features, which are computed only the first time."""
        if self.version not in frame.features:
            frame.features[self.version] = self._describe(frame.bgr)
        return frame.features[self.version]

    def fault(self, frame: Frame) -> str:
        """Return why the features say that the frame cannot be trusted, or ''."""
        return ''

    def convictions(self, grid: FeatureGrid) -> tuple[np.ndarray, np.ndarray]:
        """Tell, with no labels, which cells are surely obstacles and which may be things."""
        none = np.zeros(len(grid.descriptors), bool)
        return none, none

    def contrast(self, grid: FeatureGrid) -> np.ndarray:
        """Return how likely each cell is to straddle an edge, from 0 up, if that can be told."""
        return np.zeros(len(grid.descriptors), np.float32)


def places_of(boxes: Sequence[Box], shape: tuple[int, ...]) -> np.ndarray:
    """Return the (n, 2) middles of boxes in a picture of that shape, x and y from 0 to 1."""
    return np.array([box.centre for box in boxes]) / shape[1::-1]


def squares(lefts: np.ndarray, tops: np.ndarray, side: int) -> np.ndarray:
    """Return the (n, 4) boxes of that side."""
    return np.column_stack([lefts, tops, np.full((len(lefts), 2), side)])
