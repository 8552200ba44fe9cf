"""Obstacle courses in the rendered world, and what a robot's camera sees of them."""

import numpy as np

from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.simulation.render import Exposure, Renderer
from terrain_al.simulation.scene import (
    FOREIGN,
    LENGTH,
    NATURAL,
    Solid,
    body_pitch,
    garden_y,
    park,
    person,
    thing,
    wall,
)
from terrain_al.simulation.terrain import LEVEL, Slab, Terrain, ramp
from terrain_al.simulation.textures import MAP_SCALE, ground_map

ROBOT_RADIUS, ROBOT_HEIGHT = 0.25, 0.8  # Metres.
FEATURES = ('nature', 'strangers', 'gate', 'person', 'tight ends')
ROUGH_FEATURES = ('low boxes', 'pits', 'rails', 'hill', 'flower beds')
_LENGTH, _GATE = 11.0, 0.9
_WALK, _ASIDE, _NOTICE = 1.4, 1.5, 2.5  # A person's speed and way, and the robot's distance then.
_FALSE_PERIOD = 13  # Frames.


class Course:
    """A way from `start` to `goal` with things on it and beside it. The seed picks its `feature`.

    On every course the body pitches by up to 2 degrees, and now and then a single frame shows a
    crate that is not there. The things of a `rough` course take both depth and colour to see.
    """

    def __init__(
        self, seed: int, lens: Lens, mount: Mount, *, empty: bool = False, rough: bool = False
    ) -> None:
        self._rng = rng = np.random.default_rng([seed, 1])
        x = float(rng.uniform(1, LENGTH - _LENGTH - 1))
        self.start, self.goal, self.mount = Pose(x), Pose(x + _LENGTH), mount
        features = ROUGH_FEATURES if rough else FEATURES
        self.feature = 'nothing' if empty else features[seed % len(features)]
        self.terrain = ramp(x + 3.6, 0.12, 0.2, crest=0.8) if self.feature == 'hill' else LEVEL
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
            elif rough and self.feature != 'hill':
                self._roughen(index, at + rng.uniform(-0.3, 0.3), rng.uniform(-0.2, 0.2))
            elif index != 1 or self.feature != 'person':
                aside = rng.uniform(-0.2, 0.2)
                self.solids += thing(str(kinds[index]), at + rng.uniform(-0.3, 0.3), aside, rng)
                for side in (-1, 1):
                    beside = at + rng.uniform(-1, 1), side * rng.uniform(2.0, 3.0)
                    self.solids += thing(str(rng.choice(NATURAL)), *beside, rng)
        if self.feature == 'tight ends':  # A crate stands 0.35 m from the robot's front at both.
            for end in self.start, self.goal:
                self.solids.append(Solid('box', 'crate', end.x + 0.8, 0.0, 0.25, 0.2, 0.25))
        self._renderer, self._frames = Renderer(self.solids, lens, self.terrain), 0

    def waypoint(self, pose: Pose) -> Pose:
        """Return where a driver with no planner should head: the gate when near it, or the goal."""
        return self._gate if self._gate and 0.3 < self._gate.x - pose.x < 2.7 else self.goal

    def shoot(self, pose: Pose, seconds: float) -> Exposure:
        """Return the camera's next frame, with its exact mask and depth."""
        self._frames += 1
        passing = self._walkers(pose, seconds)
        if self._frames % _FALSE_PERIOD == 0:
            ahead = pose.place(
                Mount(0, x=self._rng.uniform(1, 2.5), y=self._rng.uniform(-0.3, 0.3))
            )
            passing += thing('crate', ahead.x, ahead.y, self._rng)
        mount = self.mount.tilted(0, body_pitch(seconds))
        return self._renderer.shoot(pose, mount, self._frames, passing)

    def clearance(self, pose: Pose, seconds: float) -> float:
        """Return the gap between the robot and the nearest thing."""
        slabs = [slab for slab in self.terrain.slabs if slab.bottom < ROBOT_HEIGHT]
        things: list[Solid | Slab] = [*self.solids, *self._walkers(pose, seconds), *slabs]
        return min(each.gap(pose.x, pose.y) for each in things) - ROBOT_RADIUS

    def _roughen(self, index: int, x: float, y: float) -> None:
        """Put the feature's next thing in the way. The middle one is the widest."""
        half = 0.9 if index == 1 else 0.3
        across = y - half, y + half
        if self.feature == 'flower beds':
            self.solids.append(Solid('cylinder', 'flowers', x, y, 0.005, 0.2 + half / 2, 0.005))
        slabs = {
            'low boxes': [Slab((x, x + 0.3), across, 0.1)],
            'pits': [Slab((x - 0.4, x + 0.8), across, -0.15)],
            'rails': [
                Slab((x, x + 0.05), across, *((0.45, 0.4) if index else (0.75, 0.7))),
                Slab((x + 1.4, x + 1.6), (-6, 6), 1.15, 1.0),  # The robot passes under this one.
            ],
        }
        self.terrain = Terrain(slabs=(*self.terrain.slabs, *slabs.get(self.feature, ())))

    def _walkers(self, robot: Pose, seconds: float) -> list[Solid]:
        """Return the person, who steps into the robot's way as it comes near, and stays there."""
        if self.feature != 'person':
            return []
        if not self._walk and robot.x > self._crossing - _NOTICE:
            self._walk = seconds, robot.y
        since, y = self._walk or (seconds, robot.y)
        return person(self._crossing, y + max(_ASIDE - _WALK * (seconds - since), 0))


class GardenCourse(Course):
    """Two ends of a bend in the garden's path. If it is `blocked`, a wall stands across it."""

    def __init__(self, seed: int, lens: Lens, mount: Mount, *, blocked: bool = False) -> None:
        super().__init__(seed, lens, mount, empty=True)
        x = LENGTH / 20 * (1 + 2 * (seed % 8))  # Where the path is farthest to one side.
        self.start, self.goal = (Pose(at, float(garden_y(at))) for at in (x, x + _LENGTH + 1))
        self.feature = 'a wall' if blocked else 'a clear path'
        if blocked:
            middle = float(garden_y(x + 5))
            self.solids += wall(x + 5, middle - 1.2, middle + 1.2)
        self._renderer = Renderer(self.solids, lens, garden=True)

    @staticmethod
    def kind_under(pose: Pose) -> int:
        """Return the id of the kind of ground that the robot stands on."""
        kinds = ground_map(garden=True).kinds
        assert kinds is not None
        return int(kinds[round(pose.y * MAP_SCALE) + len(kinds) // 2, round(pose.x * MAP_SCALE)])
