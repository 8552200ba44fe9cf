"""Each frame with the depth that was taken nearest to it, for the node and the bag reader alike."""

import collections
from typing import Generic, TypeVar

from terrain_al.errors import InputError
from terrain_al.geometry.depth import WAY_TO_REGISTER

PATIENCE = 0.5  # Seconds that a frame waits for its depth.
MOST_SKEW = 0.06  # Seconds between the two. A lidar at 10 Hz always has a turn within this.
_TOGETHER = 0.005  # No later depth can be nearer than one within this.
_MOST_KEPT = 64

F = TypeVar('F')
D = TypeVar('D')


class Pairing(Generic[F, D]):
    """Takes frames and depth in their order of arrival, each with its stamp in seconds."""

    def __init__(self) -> None:
        self._frames: collections.deque[tuple[float, F]] = collections.deque()
        self._depths: collections.deque[tuple[float, D]] = collections.deque(maxlen=_MOST_KEPT)

    def add_frame(self, seconds: float, frame: F) -> list[tuple[F, D | None, float]]:
        """Return the frames that need wait no longer, as `rest` does."""
        looped = self.rest() if self._frames and seconds < self._frames[-1][0] else []
        self._frames.append((seconds, frame))
        return looped + self._due(seconds - PATIENCE)

    def add_depth(self, seconds: float, depth: D) -> list[tuple[F, D | None, float]]:
        """Return the frames that need wait no longer, as `rest` does."""
        if self._depths and seconds < self._depths[-1][0]:  # As when a bag loops.
            self._depths.clear()
        self._depths.append((seconds, depth))
        while self._depths[0][0] < seconds - 2 * PATIENCE:
            self._depths.popleft()
        return self._due(-float('inf'))

    def rest(self) -> list[tuple[F, D | None, float]]:
        """Return each waiting frame, its depth or None, and how much later the nearest depth is."""
        return self._due(float('inf'))

    def _due(self, until: float) -> list[tuple[F, D | None, float]]:
        until = max(until, self._depths[-1][0] + _TOGETHER) if self._depths else until
        pairs = []
        while self._frames and (self._frames[0][0] <= until or len(self._frames) > _MOST_KEPT):
            seconds, frame = self._frames.popleft()
            skews = ((at - seconds, depth) for at, depth in self._depths)
            skew, depth = min(skews, key=lambda each: abs(each[0]), default=(-float('inf'), None))
            pairs.append((frame, depth if abs(skew) <= MOST_SKEW else None, skew))
        return pairs


def check_registered(depth_frame: str, image_frame: str) -> None:
    """Raise an InputError if the TF frames say that a depth image is another sensor's view."""
    if len({depth_frame.lstrip('/'), image_frame.lstrip('/')} - {''}) > 1:
        raise InputError(
            f'the depth is not registered, as its frame is {depth_frame!r:.60} and that of the '
            f'image is {image_frame!r:.60}: {WAY_TO_REGISTER}'
        )
