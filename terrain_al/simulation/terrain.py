"""The shape of the rendered world's ground: ramps, and slabs that look just like it."""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose

_WHEELBASE = 0.4  # Metres.


class Slab(NamedTuple):
    """A rectangle with the ground's own texture, between two heights above the ground there.

    With a `top` below 0 it is a pit, and with a `bottom` above 0 it is a rail or an overhang.
    """

    x: tuple[float, float]
    y: tuple[float, float]
    top: float
    bottom: float = 0.0

    def gap(self, x: float, y: float) -> float:
        """Return the distance from a point on the ground to its footprint."""
        dx, dy = (max(low - at, at - high, 0) for at, (low, high) in ((x, self.x), (y, self.y)))
        return math.hypot(dx, dy)


@dataclasses.dataclass(frozen=True)
class Terrain:
    """Ground that runs straight between the (x, z) `knots`, and is level beyond them."""

    knots: tuple[tuple[float, float], ...] = ((0.0, 0.0),)
    slabs: tuple[Slab, ...] = ()

    def height(self, x: float) -> float:
        """Return the height of the ground."""
        return float(
            np.interp(x, [knot[0] for knot in self.knots], [knot[1] for knot in self.knots])
        )

    def carry(self, pose: Pose, mount: Mount) -> Mount:
        """Return the place in the world of a camera on a robot, which leans with the ground."""
        behind, ahead = (self.height(pose.x + side * _WHEELBASE / 2) for side in (-1, 1))
        rise = math.atan2(ahead - behind, _WHEELBASE)
        leaning = mount.tilted(-rise * math.sin(pose.heading), -rise * math.cos(pose.heading))
        camera = pose.place(leaning if rise else mount)
        return dataclasses.replace(camera, height=camera.height + (behind + ahead) / 2)

    def cast(
        self, eye: Sequence[float], rays: Sequence[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return how far each ray runs, or inf, and whether it ends on a slab or in a pit."""
        with np.errstate(divide='ignore', invalid='ignore'):
            far = self._to_ground(eye, rays)
            odd = np.zeros(far.shape, bool)
            for slab in sorted(self.slabs, key=lambda slab: slab.top):
                level = self.height(sum(slab.x) / 2)
                heights = level + slab.bottom, level + slab.top
                spans = [
                    ((low - start) / ray, (high - start) / ray)
                    for start, ray, (low, high) in zip(
                        eye, rays, (slab.x, slab.y, heights), strict=True
                    )
                ]
                enter = np.maximum.reduce([np.minimum(*span) for span in spans])
                leave = np.minimum.reduce([np.maximum(*span) for span in spans])
                if slab.top < 0:
                    hit = (enter <= leave) & (abs(enter - far) < 1e-3)
                else:
                    hit = (enter <= leave) & (enter > 0) & (enter < far)
                np.copyto(far, leave if slab.top < 0 else enter, where=hit)
                odd |= hit
        return far, odd

    def _to_ground(self, eye: Sequence[float], rays: Sequence[np.ndarray]) -> np.ndarray:
        (dx, _, dz), (first, *_), (*_, last) = rays, self.knots, self.knots
        far = np.full(dz.shape, np.inf, np.float32)
        knots = (-1e4, first[1]), *self.knots[len(self.knots) == 1 :], (1e4, last[1])
        for (x0, z0), (x1, z1) in itertools.pairwise(knots):
            grade = (z1 - z0) / (x1 - x0)
            along = (z0 + grade * (eye[0] - x0) - eye[2]) / (dz - grade * dx)
            x = eye[0] + along * dx
            np.copyto(far, along, where=(along > 0) & (along < far) & (x >= x0) & (x <= x1))
        return far


LEVEL = Terrain()


def ramp(x: float, angle: float, rise: float, *, crest: float = math.inf) -> Terrain:
    """Return ground that from `x` rises by `rise` metres, or falls, and returns after `crest`."""
    run, start = abs(rise) / math.tan(angle), max(-rise, 0)
    knots = [(x, start), (x + run, start + rise)]
    if crest < math.inf:
        knots += [(x + run + crest, start + rise), (x + 2 * run + crest, start)]
    return Terrain(tuple(knots))
