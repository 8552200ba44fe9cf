"""A scan as an occupancy grid."""

import math

import numpy as np

from terrain_al.geometry.scan import ANGLE_MIN, ANGLE_STEP, BEAMS, BEARINGS, Scan

OCCUPIED, UNSEEN = 100, -1  # Free is 0.
_FINEST = 0.05  # Metres.
_MOST_CELLS = 100  # From the origin to `range_max`. Any more would show gaps between the beams.


class Grid:
    """A square about the base frame's origin, in rows of y and columns of x from `-half` metres."""

    def __init__(self, range_max: float) -> None:
        self.resolution = _FINEST * math.ceil(range_max / _MOST_CELLS / _FINEST)
        cells = math.floor(range_max / self.resolution) + 1
        self.half = cells * self.resolution
        centres = (np.arange(-cells, cells) + 0.5) * self.resolution
        x, y = np.meshgrid(centres, centres)
        self._range = np.hypot(x, y).astype(np.float32)
        self._beam = np.rint((np.arctan2(y, x) - ANGLE_MIN) / ANGLE_STEP).astype(np.intp) % BEAMS
        self._directions = np.array([np.sin(BEARINGS), np.cos(BEARINGS)]) / self.resolution

    def draw(self, scan: Scan) -> np.ndarray:
        """Return int8 cells: free where ground was seen, occupied where it ends, else unseen."""
        start, end = scan.view.near.take(self._beam), scan.reached.take(self._beam)
        free = (self._range >= start) & (self._range < end)
        cells = free.view(np.int8) + np.int8(UNSEEN)
        hit = np.flatnonzero(np.isfinite(scan.ranges))
        row, column = (self._directions[:, hit] * scan.ranges[hit] + len(cells) / 2).astype(int)
        cells[row, column] = OCCUPIED
        return cells
