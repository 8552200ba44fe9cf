"""A drive through a small park that the package renders itself, with exact masks."""

import cmath
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from terrain_al.frame import Origin
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.logs.log import CAMERA_FRAME, Log, LogFrame
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import LENGTH, body_pitch, garden_y, on_path, park, path_y
from terrain_al.simulation.sensors import Wheels, stereo
from terrain_al.simulation.terrain import Slab, Terrain, ramp

_STRIDE = 0.45  # Metres between frames.
_SPEED = 0.9  # m/s.
_SLABS = ((0.4, 0.4, 0.1, 0), (1.0, 0.8, -0.15, 0), (1.5, 0.2, 0.12, 0), (0.05, 1.0, 0.45, 0.4))


class WorldLog(Log):
    """A labelled log of a robot that weaves along the path. `size` is (width, height)."""

    def __init__(self, seed: int = 0, frames: int = 60, size: tuple[int, int] = (640, 480)) -> None:
        self.name, self.labelled, self.rate = 'world', True, 10.0
        self.camera = Lens.pinhole(*size, math.radians(80))
        self.mount = Mount(height=0.6, pitch=0.2)
        self._seed, self._frames = seed, frames

    def __len__(self) -> int:
        return self._frames

    def __iter__(self) -> Iterator[LogFrame]:
        renderer = Renderer(park(self._seed), self.camera)
        for index in range(self._frames):
            pose = on_path(index * _STRIDE)
            pose = pose._replace(heading=pose.heading + 0.45 * math.sin(index * 0.35))
            yield LogFrame(
                *renderer.render(pose, self.mount, index),
                f'{index:04d}',
                origin=Origin(frame_id=CAMERA_FRAME),
                pose=pose,
                lens=self.camera,
                mount=self.mount,
                tilt=(0.0, 0.0),
            )


class GardenLog(WorldLog):
    """A drive along a winding path through lawn and mud. Its frames have GARDEN_KINDS."""

    def __iter__(self) -> Iterator[LogFrame]:
        renderer = Renderer(park(self._seed, verge=3.5), self.camera, garden=True)
        for index in range(self._frames):
            x = index * _STRIDE
            pose = Pose(x, float(garden_y(x)), 0.6 * math.sin(index * 0.35))
            seen = renderer.shoot(pose, self.mount, index)
            around: dict[str, Any] = {'pose': pose, 'lens': self.camera, 'mount': self.mount}
            yield LogFrame(seen.bgr, seen.mask, f'{index:04d}', kinds=seen.kinds, **around)


class RoughLog(WorldLog):
    """The same park, with a hill and with things that look like the ground, for a real robot.

    It has a stereo camera, odometry that drifts and a body that pitches, and it drives at 0.9 m/s
    from one side of the path to the other. `rate` is that of its frames.
    """

    def __init__(
        self, seed: int = 0, frames: int = 120, size: tuple[int, int] = (640, 480), rate: float = 2
    ) -> None:
        super().__init__(seed, frames, size)
        self.name, self.has_depth, self.rate, self._period = 'rough world', True, rate, 1 / rate

    def __iter__(self) -> Iterator[LogFrame]:
        rng, wheels = np.random.default_rng([self._seed, 2]), Wheels()
        terrain = Terrain(ramp(22, 0.1, 0.4, crest=3).knots, _slabs(rng))
        renderer = Renderer(park(self._seed, verge=2.0), self.camera, terrain)
        for index in range(self._frames):
            seconds = index * self._period
            here, ahead = (_weaving(_SPEED * seconds + lead) for lead in (0, 0.1))
            pose = Pose(here.real, here.imag, cmath.phase(ahead - here))
            seen = renderer.shoot(pose, self.mount.tilted(0, body_pitch(seconds)), index)
            yield LogFrame(
                seen.bgr,
                seen.mask,
                f'{index:04d}',
                origin=Origin(stamp_ns=round((1 + seconds) * 1e9), frame_id=CAMERA_FRAME),
                depth=stereo(seen.depth, self.camera, rng),
                pose=wheels.read(pose),
                lens=self.camera,
                mount=self.mount,
            )


def _weaving(x: float) -> complex:
    return complex(x, path_y(x) + 1.1 * math.sin(x / 2.2))


def _slabs(rng: np.random.Generator) -> tuple[Slab, ...]:
    """Return a box, a pit, a kerb and a rail in turn, each on the side that the robot has left."""
    slabs = []
    for turn, x in enumerate(np.arange(0.5 * math.pi * 2.2, LENGTH - 2, math.pi * 2.2).tolist()):
        y = float(path_y(x)) - 0.6 * (-1) ** turn + float(rng.uniform(-0.1, 0.1))
        long, wide, top, bottom = _SLABS[turn % len(_SLABS)]
        if not 21 < x < 34:  # The hill.
            slabs.append(Slab((x, x + long), (y - wide / 2, y + wide / 2), top, bottom))
    return tuple(slabs)
