"""Obstacle courses in the rendered world, and a simple driver that sees only the scan."""

import dataclasses
import math
import types
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scan import ANGLE_MIN, ANGLE_STEP, BEAMS, CONTACT
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import FOREIGN, LENGTH, NATURAL, park, thing

ROBOT_RADIUS = 0.25  # Metres.
COURSE_LENGTH = 13.0
_PERIOD, _SPEED, _TURN_RATE = 0.2, 0.75, 1.0  # s, m/s, rad/s.
_JITTER = math.radians(2)  # The body's pitch, anew in each frame; the scanner is not told.
_MOST_STEPS = 300
_LANE = ROBOT_RADIUS + 0.2  # Half the width that the driver wants free.
_LOOK_AHEAD, _STOP_SHORT = 2.2, 0.4
_HEADINGS = np.radians(np.arange(-90, 91, 3))


class LaserScan(Protocol):
    """What the driver reads of a sensor_msgs/LaserScan."""

    angle_min: float
    angle_increment: float
    range_min: float
    ranges: np.ndarray


def all_clear(bgr: np.ndarray) -> LaserScan:
    """Return a scan that shows nothing, whatever the frame: the control experiment."""
    return types.SimpleNamespace(
        angle_min=ANGLE_MIN,
        angle_increment=ANGLE_STEP,
        range_min=CONTACT,
        ranges=np.full(BEAMS, np.inf),
    )


class Driver:
    """Follows the line y = 0 by dead reckoning, and steers round whatever the scan shows."""

    def __init__(self) -> None:
        self.pose = Pose()
        self._hits = np.empty(0, complex)  # x + iy, from where it started.
        self._aim = 0.0

    def step(self, scan: LaserScan | None) -> None:
        """Move for one period. With no scan, or with something touching, stand still."""
        if scan is None or np.nanmin(scan.ranges) < ROBOT_RADIUS:
            return
        x, y, heading = self.pose
        lanes = self._remember(scan) * np.exp(-1j * _HEADINGS[:, None])
        in_lane = (np.abs(lanes.imag) < _LANE) & (lanes.real > 0)
        free = np.where(in_lane, lanes.real, np.inf).min(axis=1, initial=_LOOK_AHEAD)
        aims = heading + _HEADINGS
        # The last term keeps it to one side of an obstacle that is straight ahead.
        merit = free - 0.6 * np.abs(aims - math.atan2(-y, 2.0)) - 0.4 * np.abs(aims - self._aim)
        self._aim = float(aims[merit.argmax()])
        turn = float(np.clip(self._aim - heading, -_TURN_RATE * _PERIOD, _TURN_RATE * _PERIOD))
        clear = free[np.abs(_HEADINGS - turn).argmin()] > _STOP_SHORT
        ahead = _SPEED * _PERIOD if clear and abs(self._aim - heading) < 0.5 else 0.0
        heading += turn
        self.pose = Pose(x + ahead * math.cos(heading), y + ahead * math.sin(heading), heading)

    def _remember(self, scan: LaserScan) -> np.ndarray:
        """Return the scan's hits, and earlier ones now out of view, in the robot's frame."""
        here, facing = complex(*self.pose[:2]), np.exp(1j * self.pose.heading)
        ranges = np.asarray(scan.ranges)
        old = (self._hits - here) / facing
        beam = ((np.angle(old) - scan.angle_min) / scan.angle_increment).astype(int) % len(ranges)
        unseen = np.isnan(ranges[beam]) | (np.abs(old) < 1.3 * scan.range_min)
        hit = np.flatnonzero(np.isfinite(ranges))
        new = ranges[hit] * np.exp(1j * (scan.angle_min + hit * scan.angle_increment))
        hits = np.concatenate([old[unseen & (np.abs(old) < _LOOK_AHEAD)], new])
        self._hits = hits * facing + here
        return hits


class Outcome(NamedTuple):
    """How a run ended: 'crossed', 'crashed' or 'stuck', and the least gap to anything (m)."""

    result: str
    clearance: float
    steps: int


class Course:
    """Three things on the driver's line and six beside it. Every odd seed has FOREIGN ones."""

    def __init__(self, seed: int, lens: Lens, mount: Mount) -> None:
        self._rng = rng = np.random.default_rng([seed, 1])
        self._start, self._mount = float(rng.uniform(0, LENGTH - COURSE_LENGTH)), mount
        self.kinds = [str(kind) for kind in rng.permutation(NATURAL)[:3]]
        if seed % 2:
            self.kinds[rng.integers(3)] = FOREIGN[seed // 2 % len(FOREIGN)]
        self.solids = park(seed + 1000, verge=6.0)
        for kind, x in zip(self.kinds, self._start + np.array([3.0, 6.8, 10.6]), strict=True):
            self.solids += thing(kind, x + rng.uniform(-0.3, 0.3), rng.uniform(-0.2, 0.2), rng)
            for side in (-1, 1):
                at = x + rng.uniform(-1.5, 1.5), side * rng.uniform(2.0, 3.0)
                self.solids += thing(str(rng.choice(NATURAL)), *at, rng)
        self._renderer = Renderer(self.solids, lens)

    def steps(self, sense: Callable[[np.ndarray], LaserScan | None]) -> Iterator[Pose]:
        """Yield the robot's place in the world after each frame that `sense` makes a scan of."""
        driver, pose = Driver(), Pose(self._start)
        for index in range(_MOST_STEPS):
            pitch = self._mount.pitch + self._rng.uniform(-_JITTER, _JITTER)
            mount = dataclasses.replace(self._mount, pitch=pitch)
            driver.step(sense(self._renderer.render(pose, mount, index)[0]))
            pose = driver.pose._replace(x=driver.pose.x + self._start)
            yield pose

    def drive(self, sense: Callable[[np.ndarray], LaserScan | None]) -> Outcome:
        """Drive until the far end, a collision or the time limit."""
        clearance = math.inf
        for step, pose in enumerate(self.steps(sense), 1):
            gap = min(solid.gap(pose.x, pose.y) for solid in self.solids) - ROBOT_RADIUS
            clearance = min(clearance, gap)
            if gap <= 0 or pose.x > self._start + COURSE_LENGTH:
                return Outcome('crashed' if gap <= 0 else 'crossed', clearance, step)
        return Outcome('stuck', clearance, _MOST_STEPS)
