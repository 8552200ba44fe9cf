"""The rendered world's geometry: flat ground, a winding path and solid things."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from terrain_al.geometry.pose import Pose

LENGTH, BREADTH = 64.0, 32.0  # Metres after which the ground repeats, along x and y.
NATURAL = ('bush', 'rock', 'tree', 'post')
# WorldLog has none of these, so a session taught on it never labels them.
FOREIGN = ('barrel', 'crate', 'grey block', 'black bin')


class Solid(NamedTuple):
    """An upright 'ball' (ellipsoid), 'cylinder' or 'box', by its centre and half sizes."""

    shape: str
    material: str
    x: float
    y: float
    z: float
    radius: float
    half_height: float

    def distances(self, eye: Sequence[float], dx: Any, dy: Any, dz: Any) -> np.ndarray:
        """Return the multiple of each direction at which it meets this from `eye`, or NaN."""
        ox, oy = (eye[0] - self.x) / self.radius, (eye[1] - self.y) / self.radius
        oz = (eye[2] - self.z) / self.half_height
        dz = dz * (self.radius / self.half_height)
        with np.errstate(divide='ignore', invalid='ignore'):
            if self.shape == 'ball':
                a, b = dx * dx + dy * dy + dz * dz, dx * ox + dy * oy + dz * oz
                enter = (-b - np.sqrt(b * b - a * (ox * ox + oy * oy + oz * oz - 1))) / a
                return np.where(enter > 0, enter * self.radius, np.nan)
            spans = [_slab(oz, dz)]
            if self.shape == 'box':
                spans += [_slab(ox, dx), _slab(oy, dy)]
            else:
                a, b = dx * dx + dy * dy, dx * ox + dy * oy
                root = np.sqrt(b * b - a * (ox * ox + oy * oy - 1))
                spans.append(((-b - root) / a, (root - b) / a))
            enter, leave = spans[0]
            for first, last in spans[1:]:
                enter, leave = np.maximum(enter, first), np.minimum(leave, last)
            return np.where((enter > 0) & (enter <= leave), enter * self.radius, np.nan)

    def gap(self, x: float, y: float) -> float:
        """Return the distance from a point on the ground to this one's footprint."""
        if self.z > self.half_height:
            return math.inf
        dx, dy = abs(x - self.x), abs(y - self.y)
        if self.shape == 'box':
            return math.hypot(max(dx - self.radius, 0), max(dy - self.radius, 0))
        return math.hypot(dx, dy) - self.radius


def _slab(origin: float, direction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    middle, half = -origin / direction, np.abs(1 / direction)
    return middle - half, middle + half


def path_y(x: Any) -> Any:
    """Return the middle of the path at `x`."""
    return 1.3 * np.sin(x * (4 * np.pi / LENGTH)) + 0.4 * np.sin(x * (10 * np.pi / LENGTH))


def garden_y(x: Any) -> Any:
    """Return the y of the middle of the garden's path."""
    return 1.3 * np.sin(x * (10 * np.pi / LENGTH))


def on_path(x: float) -> Pose:
    """Return the pose of a robot that follows the path."""
    return Pose(x, float(path_y(x)), math.atan2(path_y(x + 1.5) - path_y(x), 1.5))


def body_pitch(seconds: float) -> float:
    """Return the pitch of a driving robot's body, which is up to 2 degrees."""
    return math.radians(1.3 * math.sin(7.1 * seconds) + 0.7 * math.sin(17.3 * seconds))


def thing(kind: str, x: float, y: float, rng: np.random.Generator) -> list[Solid]:
    """Return the solids of one thing of a NATURAL or FOREIGN kind, in a random size."""
    size = float(rng.uniform(0.8, 1.25))

    def standing(shape: str, material: str, radius: float, height: float) -> Solid:
        return Solid(shape, material, x, y, height * size / 2, radius * size, height * size / 2)

    def lumps(material: str, z: float, radius: float, height: float, count: int) -> list[Solid]:
        solids = [Solid('ball', material, x, y, z * size, radius * size, height * size)]
        for turn in rng.uniform(0, 6.3) + np.arange(count) * 6.3 / count:
            part, out = size * float(rng.uniform(0.55, 0.75)), 0.6 * radius * size
            at = x + out * math.cos(turn), y + out * math.sin(turn), 0.88 * z * size
            solids.append(Solid('ball', material, *at, radius * part, height * part))
        return solids

    if kind == 'bush':
        return lumps('leaves', 0.0, 0.42, 0.75, 3)
    if kind == 'rock':
        return lumps('stone', 0.0, 0.3, 0.36, 1)
    if kind == 'tree':
        return [standing('cylinder', 'bark', 0.15, 2.6), *lumps('crown', 3.3, 1.3, 1.2, 3)]
    shape, radius, height = {
        'post': ('cylinder', 0.035, 1.0),
        'barrel': ('cylinder', 0.27, 0.85),
        'crate': ('box', 0.26, 0.5),
        'grey block': ('box', 0.2, 0.4),
        'black bin': ('cylinder', 0.22, 0.7),
    }[kind]
    return [standing(shape, kind, radius, height)]


def wall(x: float, y: float, towards: float) -> list[Solid]:
    """Return a wall across the x axis, 0.3 m thick and 0.8 m high, from `y` to about `towards`."""
    step = math.copysign(0.3, towards - y)
    middles = np.arange(y + step / 2, towards, step).tolist()
    return [Solid('box', 'stone', x, middle, 0.4, 0.15, 0.4) for middle in middles]


def person(x: float, y: float) -> list[Solid]:
    """Return a standing figure, 1.75 m tall, that faces along the x axis."""
    legs = [Solid('cylinder', 'trousers', x, y + side, 0.45, 0.075, 0.45) for side in (-0.1, 0.1)]
    body = Solid('cylinder', 'jacket', x, y, 1.2, 0.2, 0.3)
    return [*legs, body, Solid('ball', 'post', x, y, 1.62, 0.1, 0.13)]


def park(seed: int, *, verge: float = 1.3) -> list[Solid]:
    """Return NATURAL things on both sides of the path, `verge` metres or more from its middle."""
    rng = np.random.default_rng(seed)
    solids = []
    for x in np.arange(0, LENGTH, 1.25).tolist():
        kind = str(rng.choice(NATURAL, p=(0.33, 0.25, 0.27, 0.15)))
        out = verge + float(rng.exponential(1.0)) + (1.0 if kind == 'tree' else 0.0)
        solids += thing(kind, x, float(path_y(x) + out * rng.choice((-1, 1))), rng)
    return solids
