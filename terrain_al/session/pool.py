"""The windows that can be asked about."""

import dataclasses

import cv2
import numpy as np

from terrain_al.session.shots import Shot
from terrain_al.vision.frames import resize

WINDOWS_PER_FRAME = 100
_THUMBNAIL = (20, 15)
_REPEAT = 8  # Two frames are one view if no part of their thumbnails differs by more levels.


def thumbnail(bgr: np.ndarray) -> np.ndarray:
    """Return the few pixels by which the pool knows a view."""
    return resize(bgr, *_THUMBNAIL)


@dataclasses.dataclass(eq=False)
class View:
    """A pooled frame and the windows sampled from it."""

    shot: Shot
    thumbnail: np.ndarray
    boxes: np.ndarray  # (n, 4)
    descriptors: np.ndarray  # (n, d)
    summary: np.ndarray  # What the frame as a whole looks like.
    unasked: np.ndarray  # (n,) bool
    arrival: int = 0


class Pool:
    """A bounded set of views: dense over the recent past, and thinner back to the start."""

    def __init__(self, size: int) -> None:
        self._most_views = size // WINDOWS_PER_FRAME
        self.views: list[View] = []
        self.revision = 0  # Counts the arrivals.

    def __len__(self) -> int:
        return sum(int(view.unasked.sum()) for view in self.views)

    def revisit(self, thumbnail: np.ndarray) -> bool:
        """Tell whether the pool has this view already, as when the robot is parked."""
        return any(
            cv2.norm(thumbnail, view.thumbnail, cv2.NORM_INF) <= _REPEAT and view.unasked.any()
            for view in reversed(self.views)
        )

    def add(self, view: View) -> None:
        """Take a view in. If the pool is full, the one that leaves the smallest gap goes."""
        self.revision += 1
        view.arrival = self.revision
        self.views = [*(old for old in self.views if old.unasked.any()), view]
        if len(self.views) > self._most_views:
            times = np.array([-self.revision] + [view.arrival for view in self.views])
            gaps = (times[2:] - times[:-2]) / np.sqrt(self.revision - times[1:-1])
            del self.views[int(np.argmin(gaps))]

    def descriptors(self) -> np.ndarray:
        """Return the (m, d) descriptors of all windows, asked or not, oldest view first."""
        return np.concatenate([view.descriptors for view in self.views])

    def unasked(self) -> np.ndarray:
        """Return which rows of `descriptors` can still be asked about."""
        return np.concatenate([view.unasked for view in self.views])

    def locate(self, row: int) -> tuple[View, int]:
        """Return the view that a row of `descriptors` belongs to, and its index there."""
        for view in self.views:
            if row < len(view.boxes):
                return view, row
            row -= len(view.boxes)
        raise IndexError(row)
