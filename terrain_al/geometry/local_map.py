"""The map over time: sightings in, a steady scan and grid out."""

import dataclasses
import math

import numpy as np

from terrain_al.geometry.beams import (
    ANGLE_STEP,
    CONTACT,
    DIRECTIONS,
    as_beam,
    nearest_of_wide,
)
from terrain_al.geometry.grid import Grid
from terrain_al.geometry.marks import Marks, Tracking
from terrain_al.geometry.odometry import Steps
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scanner import Sighting

_STANDOFF = 0.02  # Metres outside the robot. No mark is reported nearer, so it can back off.
_HALF_WIDTH = 0.015  # Of a mark. A row of them then leaves no gap for a beam, however near.


@dataclasses.dataclass(frozen=True, eq=False)
class Scan:
    """Metres along each of BEARINGS: +inf is ground up to `range_max`, and NaN says nothing."""

    ranges: np.ndarray
    range_min: float
    range_max: float
    marks: np.ndarray  # All of them, hidden ones too, as x + iy.
    free: np.ndarray | None = None  # With odometry, how far all the ground has been seen.
    blocked: bool = False  # The camera cannot be trusted, so every beam in view says "contact".


def blocked_scan(sighting: Sighting) -> Scan:
    """Return the scan that stops a robot whatever it is doing."""
    view = sighting.view
    ranges = np.where(view.ahead, np.float32(CONTACT), np.float32(np.nan))
    return Scan(ranges, CONTACT, view.range_max, CONTACT * DIRECTIONS[view.ahead], blocked=True)


class LocalMap:
    """Remembers marks and seen ground within `range_max` of a robot of that `radius`."""

    def __init__(
        self, range_max: float, radius: float = 0.0, tracking: Tracking | None = None
    ) -> None:
        self.range_max, self._radius, self._tracking = range_max, radius, tracking or Tracking()
        self.grid = Grid(range_max, math.ceil(self._tracking.frames))
        self._steps = Steps()
        self._marks, self._sighted = Marks(radius, self._tracking), -math.inf

    def add(self, sighting: Sighting, seconds: float, pose: Pose | None = None) -> Scan:
        """Add what was seen at that time and, if odometry tells, from that pose."""
        step = self._steps.to(seconds, pose)
        if step is None:
            self._marks, self._sighted = Marks(self._radius, self._tracking), -math.inf
            self.grid.clear()
        else:
            # Marks outlast the grid's corners, or ground would be remembered without its things.
            self._marks.move(complex(step.x, step.y), step.heading, 1.5 * self.grid.half)
        self.grid.move(pose or Pose())
        if sighting.blind:
            return blocked_scan(sighting)
        gap, self._sighted = seconds - self._sighted, seconds
        gone = self._marks.update(sighting, gap, anchored=pose is not None)
        if pose is None:
            self.grid.fade()
        within = None if pose is None else self._vouched(gone, sighting)
        self.grid.see(sighting.view.near, sighting.reached, within)
        return self._scan(sighting, anchored=pose is not None)

    def draw(self, scan: Scan) -> np.ndarray:
        """Return the latest scan's grid, as `Grid.draw` does."""
        return self.grid.draw(scan.marks, seen=not scan.blocked)

    def _vouched(self, gone: np.ndarray, sighting: Sighting) -> np.ndarray:
        """Return how far from the origin each beam counts as seen, although it is out of view.

        The robot stands on ground. And a costmap forgets a near mark only if a beam passes through
        it, so the way is opened to each one that has been taken back.
        """
        cell = self.grid.resolution
        gone = gone[abs(gone) < 2 * sighting.view.blind]  # Nav2's file may assume a narrower lens.
        opened = -_nearest(gone, 2 * cell, -abs(gone) - 2 * cell)
        return np.maximum(opened, np.float32(max(self._radius, 2 * cell)))

    def _scan(self, sighting: Sighting, *, anchored: bool) -> Scan:
        view, marks = sighting.view, self._marks.points
        least = max(self._radius + _STANDOFF, CONTACT)
        ranges = np.maximum(_nearest(marks, _HALF_WIDTH, abs(marks)), np.float32(least))
        ends = np.minimum(ranges, view.range_max)
        free, beyond_blind = self.grid.seen_to(0, view.blind)
        # A beam tells a costmap that the way to its end is free, so that must have been seen.
        seen = np.maximum(beyond_blind, np.where(view.ahead, sighting.reached, 0))
        ranges = np.where(ranges < view.range_max, ranges, view.clear)
        ranges[seen < ends - 2 * self.grid.resolution] = np.nan
        free = np.minimum(free, 0.999 * ends)
        return Scan(ranges, least, view.range_max, marks, free if anchored else None)


def _nearest(points: np.ndarray, half_width: float, values: np.ndarray) -> np.ndarray:
    """Return, for each beam, the least value of the points within `half_width` metres of it."""
    half = (half_width / ANGLE_STEP) / np.maximum(abs(points), 2 * CONTACT)
    return nearest_of_wide(as_beam(points.real, points.imag), half, values)
