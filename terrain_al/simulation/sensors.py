"""The rendered world's sensors, each with the faults of a real one."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import Solid
from terrain_al.simulation.terrain import Terrain

# A stereo camera with a baseline of 5 cm and a focal length of 400 pixels, which matches to
# 0.08 pixels. Its depth is then off by 0.4% at 1 m, and by 1.2% at 3 m.
_BASELINE, _FOCAL, _MATCHING, _SUBPIXEL = 0.05, 400.0, 0.08, 32
_NEAREST, _FARTHEST = 0.25, 10.0
_WILD = 0.001  # The share of the pixels that match something else altogether.
_HOLES = 1.75  # Deviations: 4% of the pixels lie in holes.


def stereo(depth: np.ndarray, lens: Lens, rng: np.random.Generator) -> np.ndarray:
    """Return an exact depth image as a stereo camera gives it, with 0 where it has no match."""

    def blotches(across: int) -> np.ndarray:
        knots = rng.standard_normal((across * 3 // 4, across), np.float32)
        return cv2.resize(knots, depth.shape[::-1], interpolation=cv2.INTER_CUBIC) * 1.15

    disparity = np.float32(_BASELINE * _FOCAL) / depth
    # What lies just left of something nearer is hidden from the second camera.
    there = np.arange(depth.shape[1], dtype=np.float32) - disparity * (lens.fx / _FOCAL)
    hidden = there > np.minimum.accumulate(there[:, ::-1], axis=1)[:, ::-1] + 0.5
    disparity += _MATCHING * (0.8 * blotches(120) + 0.6 * blotches(24))
    wild = rng.integers(depth.size, size=round(_WILD * depth.size))
    disparity.flat[wild] = rng.uniform(2, 60, len(wild))
    measured = _BASELINE * _FOCAL * _SUBPIXEL / np.maximum(np.rint(disparity * _SUBPIXEL), 1)
    holes = blotches(60) > _HOLES
    measured[hidden | holes | (measured < _NEAREST) | (measured > _FARTHEST)] = 0
    return measured


class Lidar:
    """The forward third of a level lidar's turn: 32 beams over 45 degrees, with 1 cm of noise."""

    def __init__(self, solids: Sequence[Solid], terrain: Terrain, mount: Mount) -> None:
        self._mount, lens = mount, Lens.pinhole(720, 480, math.radians(122))
        self._renderer = Renderer(solids, lens, terrain)
        up, aside = np.radians(np.meshgrid(np.linspace(-30, 15, 32), np.arange(-60, 60, 0.25)))
        u, v = lens.cx + lens.fx * np.tan(aside), lens.cy - lens.fy * np.tan(up) / np.cos(aside)
        self._pixels = np.rint(v).astype(int).ravel(), np.rint(u).astype(int).ravel()
        self._rays = lens.rays()[self._pixels]

    def sweep(self, pose: Pose, rng: np.random.Generator) -> np.ndarray:
        """Return the (n, 3) points that return, in the robot's base frame."""
        mount, rays = self._mount, self._rays
        far = self._renderer.shoot(pose, mount).depth[self._pixels] / rays[:, 2]
        far += rng.normal(0, 0.01, len(far))
        return mount.placed(rays[np.isfinite(far)] * far[np.isfinite(far), None])


class Wheels:
    """Odometry that counts 3% too far, and turns away by 0.6 degrees with each metre."""

    def __init__(self) -> None:
        self._true: Pose | None = None
        self._counted = Pose()

    def read(self, true: Pose) -> Pose:
        """Return where the odometry puts a robot that has come to that pose."""
        if self._true is None:
            self._counted = true
        else:
            step, (x, y, heading) = self._true.towards(true), self._counted
            way = 1.03 * complex(step.x, step.y) * cmath.rect(1, heading)
            self._counted = Pose(
                x + way.real, y + way.imag, heading + step.heading + abs(way) / 100
            )
        self._true = true
        return self._counted
