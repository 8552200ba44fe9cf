"""The windows that can be asked about."""

import dataclasses
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.session.recipes import Recipe
from terrain_al.session.shots import Shot, decode
from terrain_al.vision.body import body_mask
from terrain_al.vision.frames import resize
from terrain_al.vision.windows import Box, box_sums

WINDOWS_PER_VIEW = 100
_THUMBNAIL = (20, 15)
_REPEAT = 8  # Two frames are one view if no part of their thumbnails differs by more levels.


class Windows(NamedTuple):
    """The pool as arrays, for v views of n windows. A row is an index into the flat v * n."""

    descriptors: np.ndarray  # (v, n, d)
    contrast: np.ndarray  # (v, n): how much each window differs from those around it.
    summaries: np.ndarray  # (v, s)


@dataclasses.dataclass(eq=False)
class _View:
    shot: Shot
    thumbnail: np.ndarray
    boxes: np.ndarray
    sample: tuple[np.ndarray, ...]
    unasked: np.ndarray
    arrival: int


class Pool:
    """A bounded set of views: dense over the recent past, and thinner back to the start."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._config = recipe, recipe.config
        self._views: list[_View] = []
        self._windows: Windows | None = None
        self.revision = 0  # Goes up whenever the views or their order change.

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(view.unasked)) for view in self._views)

    def repeats(self, picture: np.ndarray) -> bool:
        """Tell whether the pool has this view already, as when the robot is parked."""
        thumbnail = resize(picture, *_THUMBNAIL)
        return any(
            cv2.norm(thumbnail, view.thumbnail, cv2.NORM_INF) <= _REPEAT and view.unasked.any()
            for view in reversed(self._views)
        )

    def add(self, shot: Shot, taken: dict[Box, int]) -> None:
        """Sample a shot's windows, less those `taken`. When full, keep the gaps in time small."""
        boxes = self._recipe.grid(shot.shape)
        body = cv2.integral(body_mask(self._config.body, shot.shape[:2]).view(np.uint8))
        free = box_sums(body, boxes) == 0
        for box in taken:
            free &= (boxes != box).any(1)
        if not free.any():
            return
        rng = np.random.default_rng([self._config.seed, shot.number])
        # A small frame repeats its cells, so that all views stack; a repeat is never asked.
        cells = np.resize(rng.permutation(np.flatnonzero(free)), WINDOWS_PER_VIEW)
        unasked = np.arange(WINDOWS_PER_VIEW) < free.sum()
        picture = decode(shot.image)
        sample, thumbnail = self._recipe.sample(picture, cells), resize(picture, *_THUMBNAIL)
        self.revision, self._windows = self.revision + 1, None
        self._views = [view for view in self._views if view.unasked.any()]
        self._views.append(_View(shot, thumbnail, boxes[cells], sample, unasked, self.revision))
        if len(self._views) > self._config.pool_size // WINDOWS_PER_VIEW:
            times = np.array([-self.revision] + [view.arrival for view in self._views])
            gaps = (times[2:] - times[:-2]) / np.sqrt(self.revision - times[1:-1])
            del self._views[int(np.argmin(gaps))]

    def windows(self) -> Windows:
        """Return all windows, asked or not, oldest view first."""
        if self._windows is None:
            samples = (view.sample for view in self._views)
            self._windows = Windows(*map(np.stack, zip(*samples, strict=True)))
        return self._windows

    def unasked(self) -> np.ndarray:
        """Return which of the (v, n) windows can still be asked about."""
        return np.stack([view.unasked for view in self._views])

    def take(self, row: int) -> tuple[Shot, Box]:
        """Return a window, and never offer it again."""
        view, index = self._views[row // WINDOWS_PER_VIEW], row % WINDOWS_PER_VIEW
        view.unasked[index] = False
        return view.shot, Box(*view.boxes[index].tolist())
