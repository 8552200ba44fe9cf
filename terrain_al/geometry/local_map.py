"""The map over time: sightings in, a steady scan and grid out."""

import dataclasses
import functools
import math
from collections.abc import Sequence

import numpy as np

from terrain_al.geometry.beams import (
    ANGLE_STEP,
    BEAMS,
    CONTACT,
    DIRECTIONS,
    as_beam,
    nearest_of_wide,
)
from terrain_al.geometry.grid import Grid
from terrain_al.geometry.marks import Tracking
from terrain_al.geometry.odometry import Steps
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scanner import Sighting
from terrain_al.geometry.watch import Watch

_STANDOFF = 0.02  # Metres outside the robot. No mark is reported nearer, so it can back off.
_SKIN = 0.001  # A blocked sector lies this far outside, where it bars only a move towards it.
_DISORDER = 1.5  # Seconds by which the stamps of two working cameras can differ.
_HALF_WIDTH = 0.015  # Of a mark. A row of them then leaves no gap for a beam, however near.


@dataclasses.dataclass(frozen=True, eq=False)
class Scan:
    """Metres along each of BEARINGS: +inf is ground up to `range_max`, and NaN says nothing."""

    ranges: np.ndarray
    range_min: float
    range_max: float
    marks: np.ndarray  # All of them, hidden ones too, as x + iy.
    free: np.ndarray | None = None  # With odometry, how far all the ground has been seen.
    blocked: bool = False  # No camera can be trusted, so every beam in view says "contact".
    unseeing: tuple[str, ...] = ()  # The cameras that are blind or dead.


class LocalMap:
    """Remembers marks and seen ground within `range_max` of a robot of that `radius`.

    Each of the `cameras` keeps marks of its own. One that is blind or dead blocks its sector.
    """

    def __init__(
        self,
        range_max: float,
        radius: float = 0.0,
        tracking: Tracking | None = None,
        cameras: Sequence[str] = ('',),
    ) -> None:
        self.range_max, self.radius, tracking = range_max, radius, tracking or Tracking()
        self.grid = Grid(range_max, math.ceil(tracking.frames))
        self._watches = {name: Watch(radius, tracking) for name in cameras}
        self._steps = Steps(_DISORDER if len(cameras) > 1 else 0.0)
        self._now, self._anchored = -math.inf, False
        self._unfaded: set[str] = set()  # The cameras that have reported since the last fade.
        self.newest = True  # Whether the last sighting left the map at its latest time.

    def add(
        self, sighting: Sighting, seconds: float, pose: Pose | None = None, camera: str = ''
    ) -> Scan:
        """Add what was seen at that time and, if odometry tells, from that pose."""
        watch, others = self._watches[camera], self._seeing().keys() - {camera}
        # A blind frame may have a false stamp, which must not cost the other cameras their map.
        if moved := not (sighting.blind and others):
            self._move(seconds, pose)
        self.newest, self._now = moved and seconds >= self._now, max(self._now, seconds)
        watch.hear(sighting, self._now, self.grid.turn)
        if not sighting.blind:
            self._take(camera, sighting, seconds)
        return self._scan()

    def blind_zone(self) -> np.ndarray:
        """Return the range at which each beam comes into a seeing camera's view, or inf."""
        nears = (watch.view.near for watch in self._seeing().values())
        return functools.reduce(np.minimum, nears, np.full(BEAMS, np.inf, np.float32))

    def draw(self, scan: Scan) -> np.ndarray:
        """Return the latest scan's grid, as `Grid.draw` does."""
        return self.grid.draw(scan.marks, seen=not scan.blocked)

    def _seeing(self) -> dict[str, Watch]:
        return {name: watch for name, watch in self._watches.items() if watch.sees(self._now)}

    def _move(self, seconds: float, pose: Pose | None) -> None:
        step, self._anchored = self._steps.to(seconds, pose), pose is not None
        for watch in self._watches.values():
            if step is None:
                watch.forget()
            elif any(step):
                # Marks outlast the grid's corners, or ground would be kept without its things.
                watch.marks.move(complex(step.x, step.y), step.heading, 1.5 * self.grid.half)
        if step is None:
            self._now = seconds
            self.grid.clear()
        self.grid.move(pose or Pose())

    def _take(self, camera: str, sighting: Sighting, seconds: float) -> None:
        gone, within = [self._watches[camera].track(seconds, anchored=self._anchored)], None
        if self._anchored:
            others = (watch for name, watch in self._watches.items() if name != camera)
            gone += [each.marks.refute(each.latest, sighting) for each in others if each.latest]
            within = self._vouched(np.concatenate(gone), sighting)
        else:
            self._unfaded.add(camera)
            if self._unfaded.issuperset(self._seeing()):
                self._unfaded.clear()
                self.grid.fade()
        self.grid.see(sighting.view.near, sighting.reached, within)

    def _vouched(self, gone: np.ndarray, sighting: Sighting) -> np.ndarray:
        """Return how far from the origin each beam counts as seen, although it is out of view.

        The robot stands on ground. And a costmap forgets a near mark only if a beam passes through
        it, so the way is opened to each one that has been taken back.
        """
        cell = self.grid.resolution
        gone = gone[abs(gone) < 2 * sighting.view.blind]  # Nav2's file may assume a narrower lens.
        opened = -_nearest(gone, 2 * cell, -abs(gone) - 2 * cell)
        return np.maximum(opened, np.float32(max(self.radius, 2 * cell)))

    def _scan(self) -> Scan:
        seeing = self._seeing()
        unseeing = tuple(name for name in self._watches if name not in seeing)
        range_max = max(watch.view.range_max for watch in self._watches.values() if watch.latest)
        if not seeing:  # This scan stops a robot whatever it is doing.
            sector = self._sector(unseeing)
            ranges = np.where(sector, np.float32(CONTACT), np.float32(np.nan))
            return Scan(
                ranges, CONTACT, range_max, CONTACT * DIRECTIONS[sector], None, True, unseeing
            )
        marks = np.concatenate([watch.marks.points for watch in self._watches.values()])
        least = max(self.radius + _STANDOFF, CONTACT)
        ranges = np.maximum(_nearest(marks, _HALF_WIDTH, abs(marks)), np.float32(least))
        ends, views = np.minimum(ranges, range_max), [watch.view for watch in seeing.values()]
        free, seen = self.grid.seen_to(0, min(view.blind for view in views))
        # A beam tells a costmap that the way to its end is free, so that must have been seen.
        for watch in seeing.values():
            seen = np.maximum(seen, watch.reached(self.grid.turn))
        clear = functools.reduce(np.fmin, (view.clear for view in views))
        ranges = np.where(ranges < range_max, ranges, clear)
        ranges[seen < ends - 2 * self.grid.resolution] = np.nan
        free = np.minimum(free, 0.999 * ends)
        if unseeing:
            sector, least = self._sector(unseeing), max(self.radius + _SKIN, CONTACT)
            ranges[sector], free[sector] = least, 0
        return Scan(
            ranges, least, range_max, marks, free if self._anchored else None, False, unseeing
        )

    def _sector(self, names: Sequence[str]) -> np.ndarray:
        """Tell which beams these cameras should see. One never heard from may face anywhere."""
        known = {name: watch.view.ahead for name, watch in self._watches.items() if watch.latest}
        unwatched = ~np.any(list(known.values()), axis=0)
        return np.any([known.get(name, unwatched) for name in names], axis=0)


def _nearest(points: np.ndarray, half_width: float, values: np.ndarray) -> np.ndarray:
    """Return, for each beam, the least value of the points within `half_width` metres of it."""
    half = (half_width / ANGLE_STEP) / np.maximum(abs(points), 2 * CONTACT)
    return nearest_of_wide(as_beam(points.real, points.imag), half, values)
