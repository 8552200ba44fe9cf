"""The windows that can be asked about."""

import dataclasses
from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np

from terrain_al.features.describer import Describer
from terrain_al.frame import Frame
from terrain_al.images.body import body_mask
from terrain_al.images.sizes import resize
from terrain_al.images.windows import Box, box_sums
from terrain_al.session.config import Config
from terrain_al.store.shots import Shot
from terrain_al.store.store import Store

WINDOWS_PER_VIEW = 100
_THUMBNAIL = (20, 15)


class PoolArrays(NamedTuple):
    """The pool as arrays, with a row for each window, oldest view first."""

    descriptors: np.ndarray  # (rows, d)
    contrast: np.ndarray  # (rows,): how likely each window is to straddle an edge.
    summaries: np.ndarray  # (views, s)


@dataclasses.dataclass(eq=False)
class PooledView:
    """One frame of the pool, and the windows drawn from it."""

    shot: Shot
    number: int
    tag: Any
    thumbnail: np.ndarray
    boxes: np.ndarray
    sample: tuple[np.ndarray, ...]  # Its part of the PoolArrays.
    unasked: np.ndarray
    arrival: int
    cells: np.ndarray  # Which of the describer's cells each window is.
    # For each window, the robot's answer as an index into OWN_ANSWERS, and whether one may come.
    own: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros(WINDOWS_PER_VIEW, 'u1'))
    awaited: np.ndarray = dataclasses.field(
        default_factory=lambda: np.zeros(WINDOWS_PER_VIEW, bool)
    )


class Pool:
    """A bounded set of views: dense over the recent past, and thinner back to the start."""

    def __init__(self, describer: Describer, config: Config, store: Store, repeat: int) -> None:
        self._describer, self._config, self._store, self._repeat = describer, config, store, repeat
        self.views: list[PooledView] = []
        self._arrays: PoolArrays | None = None
        self.revision = 0  # Goes up whenever the views or their order change.

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(view.unasked)) for view in self.views)

    def add(self, frame: Frame, number: int, tag: Any) -> PooledView | None:
        """Draw windows from a frame and return its view, unless it repeats one, as when parked."""
        thumbnail = resize(frame.bgr, *_THUMBNAIL)
        if any(
            cv2.norm(thumbnail, view.thumbnail, cv2.NORM_INF) <= self._repeat and view.unasked.any()
            for view in reversed(self.views)
        ):
            return None
        shot = Shot.of(frame)
        boxes = self._describer.boxes(shot.shape)
        free = _off_the_body(self._config.body if frame.body is None else frame.body, shot, boxes)
        for box in self._store.windows_of(shot.key):
            free &= (boxes != box).any(1)
        if not free.any():
            return None
        rng = np.random.default_rng([self._config.seed, number])
        # A small frame repeats its cells, so that all views stack; a repeat is never asked.
        cells = np.resize(rng.permutation(np.flatnonzero(free)), WINDOWS_PER_VIEW)
        unasked = np.arange(WINDOWS_PER_VIEW) < free.sum()
        grid = self._describer.describe(frame)
        sample = grid.descriptors[cells], self._describer.contrast(grid)[cells], grid.summary[None]
        self.revision, self._arrays = self.revision + 1, None
        self.views = [view for view in self.views if view.unasked.any()]
        view = PooledView(
            shot, number, tag, thumbnail, boxes[cells], sample, unasked, self.revision, cells
        )
        self.views.append(view)
        if len(self.views) > self._config.pool_size // WINDOWS_PER_VIEW:
            self._thin()
        return view

    def configure(self, config: Config) -> None:
        """Follow these settings from now on, and withdraw the windows that their body covers."""
        self._config = config
        for view in self.views:
            if not view.shot.origin.camera:
                view.unasked &= _off_the_body(config.body, view.shot, view.boxes)

    def arrays(self) -> PoolArrays:
        """Return all windows, asked or not, oldest view first."""
        if self._arrays is None:
            samples = (view.sample for view in self.views)
            self._arrays = PoolArrays(*map(np.concatenate, zip(*samples, strict=True)))
        return self._arrays

    def unasked(self) -> np.ndarray:
        """Return which of the (views, WINDOWS_PER_VIEW) windows can still be asked about."""
        return np.stack([view.unasked for view in self.views])

    def own_answers(self) -> np.ndarray:
        """Return each row's index into OWN_ANSWERS."""
        return np.concatenate([view.own for view in self.views])

    def left_to_the_robot(self) -> np.ndarray:
        """Return which windows the robot can answer, or soon may, in the shape of `unasked`."""
        return np.stack([view.awaited | view.own.astype(bool) for view in self.views])

    def window(self, row: int) -> tuple[PooledView, Box]:
        """Return a row's view, and its window in that view's picture."""
        view = self.views[row // WINDOWS_PER_VIEW]
        return view, Box(*view.boxes[row % WINDOWS_PER_VIEW].tolist())

    def withdraw(self, rows: Iterable[int]) -> None:
        """Never offer these windows again."""
        for row in rows:
            self.views[row // WINDOWS_PER_VIEW].unasked[row % WINDOWS_PER_VIEW] = False

    def _thin(self) -> None:
        """Drop the view that is closest in time to its neighbours, sparing recent ones."""
        times = np.array([-self.revision] + [view.arrival for view in self.views])
        gaps = (times[2:] - times[:-2]) / np.sqrt(self.revision - times[1:-1])
        del self.views[int(np.argmin(gaps))]


def _off_the_body(body: str, shot: Shot, boxes: np.ndarray) -> np.ndarray:
    return box_sums(cv2.integral(body_mask(body, shot.shape[:2]).view(np.uint8)), boxes) == 0
