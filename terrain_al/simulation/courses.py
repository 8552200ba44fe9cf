"""Obstacle courses in the rendered world, and what a robot's camera sees of them."""

import math

import numpy as np

from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import FOREIGN, LENGTH, NATURAL, Solid, park, person, thing, wall

ROBOT_RADIUS = 0.25  # Metres.
FEATURES = ('nature', 'strangers', 'gate', 'person', 'tight ends')
_LENGTH, _GATE = 11.0, 0.9
_WALK, _ASIDE, _NOTICE = 1.4, 1.5, 2.5  # A person's speed and way, and the robot's distance then.
_FALSE_PERIOD = 13  # Frames.


class Course:
    """A way from `start` to `goal` with things on it and beside it. The seed picks its `feature`.

    On every course the body pitches by up to 2 degrees, and now and then a single frame shows a
    crate that is not there.
    """

    def __init__(self, seed: int, lens: Lens, mount: Mount, *, empty: bool = False) -> None:
        self._rng = rng = np.random.default_rng([seed, 1])
        x = float(rng.uniform(1, LENGTH - _LENGTH - 1))
        self.start, self.goal, self._mount = Pose(x), Pose(x + _LENGTH), mount
        self.feature = 'nothing' if empty else FEATURES[seed % len(FEATURES)]
        self.solids = park(seed + 1000, verge=7.0)
        self._crossing = x + 5.6
        self._walk: tuple[float, float] | None = None  # Since when, and to which y.
        self._gate: Pose | None = None
        kinds = rng.permutation(FOREIGN if self.feature == 'strangers' else NATURAL)
        for index, at in enumerate([] if empty else [x + 2.8, self._crossing, x + 8.4]):
            if index == 1 and self.feature == 'gate':
                middle = float(rng.uniform(-0.8, 0.8))
                self._gate = Pose(at + 0.5, middle)
                self.solids += wall(at, middle + _GATE / 2, 6) + wall(at, middle - _GATE / 2, -6)
            elif index != 1 or self.feature != 'person':
                aside = rng.uniform(-0.2, 0.2)
                self.solids += thing(str(kinds[index]), at + rng.uniform(-0.3, 0.3), aside, rng)
                for side in (-1, 1):
                    beside = at + rng.uniform(-1, 1), side * rng.uniform(2.0, 3.0)
                    self.solids += thing(str(rng.choice(NATURAL)), *beside, rng)
        if self.feature == 'tight ends':  # A crate stands 0.35 m from the robot's front at both.
            for end in self.start, self.goal:
                self.solids.append(Solid('box', 'crate', end.x + 0.8, 0.0, 0.25, 0.2, 0.25))
        self._renderer, self._frames = Renderer(self.solids, lens), 0

    def waypoint(self, pose: Pose) -> Pose:
        """Return where a driver with no planner should head: the gate when near it, or the goal."""
        return self._gate if self._gate and 0.3 < self._gate.x - pose.x < 2.7 else self.goal

    def pitch(self, seconds: float) -> float:
        """Return the body's pitch at a time since the start."""
        return math.radians(1.3 * math.sin(7.1 * seconds) + 0.7 * math.sin(17.3 * seconds))

    def picture(self, pose: Pose, seconds: float) -> np.ndarray:
        """Return the camera's next frame."""
        self._frames += 1
        passing = self._walkers(pose, seconds)
        if self._frames % _FALSE_PERIOD == 0:
            ahead = pose.place(
                Mount(0, x=self._rng.uniform(1, 2.5), y=self._rng.uniform(-0.3, 0.3))
            )
            passing += thing('crate', ahead.x, ahead.y, self._rng)
        mount = self._mount.tilted(0, self.pitch(seconds))
        return self._renderer.render(pose, mount, self._frames, passing)[0]

    def clearance(self, pose: Pose, seconds: float) -> float:
        """Return the gap between the robot and the nearest thing."""
        solids = self.solids + self._walkers(pose, seconds)
        return min(solid.gap(pose.x, pose.y) for solid in solids) - ROBOT_RADIUS

    def _walkers(self, robot: Pose, seconds: float) -> list[Solid]:
        """Return the person, who steps into the robot's way as it comes near, and stays there."""
        if self.feature != 'person':
            return []
        if not self._walk and robot.x > self._crossing - _NOTICE:
            self._walk = seconds, robot.y
        since, y = self._walk or (seconds, robot.y)
        return person(self._crossing, y + max(_ASIDE - _WALK * (seconds - since), 0))
