"""One camera's part of the map: its marks, its latest sighting, and whether it still sees."""

import math

import numpy as np

from terrain_al.geometry.beams import BEAMS, rolled
from terrain_al.geometry.marks import Marks, Tracking
from terrain_al.geometry.scanner import Sighting, View

# A camera is taken for dead after this many of its own periods, but within these seconds.
_PERIODS, _LEAST_PATIENCE, _MOST_PATIENCE = 2.5, 0.3, 1.0


class Watch:
    """Silence is timed by the map's newest stamp, so a camera that is only late is not dead."""

    def __init__(self, radius: float, tracking: Tracking) -> None:
        self._radius, self._tracking = radius, tracking
        self.latest: Sighting | None = None
        self._heard, self._patience, self._turn = -math.inf, _MOST_PATIENCE, 0
        self.forget()

    @property
    def view(self) -> View:
        """What it sees, once it has reported."""
        assert self.latest
        return self.latest.view

    def forget(self) -> None:
        """Drop the marks."""
        self.marks, self._sighted = Marks(self._radius, self._tracking), -math.inf
        self._heard = -math.inf

    def hear(self, sighting: Sighting, now: float, turn: int) -> None:
        """Note a sighting, taken with the robot's heading at `turn` beams."""
        self._patience = min(max(_PERIODS * (now - self._heard), _LEAST_PATIENCE), _MOST_PATIENCE)
        self.latest, self._heard, self._turn = sighting, now, turn

    def sees(self, now: float) -> bool:
        """Tell whether it is neither blind nor dead."""
        return bool(self.latest and not self.latest.blind and now - self._heard <= self._patience)

    def track(self, seconds: float, *, anchored: bool) -> np.ndarray:
        """Add the latest sighting to the marks, and return the places that things have left."""
        assert self.latest
        gap, self._sighted = max(seconds - self._sighted, 0), seconds
        return self.marks.update(self.latest, gap, anchored=anchored)

    def reached(self, turn: int) -> np.ndarray:
        """Return how far it last saw the ground on each beam, now that the heading is `turn`."""
        assert self.latest
        reached = np.where(self.view.ahead, self.latest.reached, np.float32(0))
        return reached if turn == self._turn else rolled(reached, (self._turn - turn) % BEAMS)
