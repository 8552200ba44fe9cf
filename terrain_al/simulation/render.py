"""A ray caster for the rendered world: one ray per pixel gives its colour and its exact class."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.simulation import textures
from terrain_al.simulation.scene import BREADTH, LENGTH, Solid
from terrain_al.simulation.terrain import LEVEL, Terrain
from terrain_al.simulation.textures import BLURS, MAP_SCALE, MATERIALS, TILE, TILE_SCALE

_SIGHT = 30.0  # Metres; the panorama stands in for all that is farther.
_SUN = (-0.45, 0.5, 0.74)
_COARSE = 6  # Pixels between the rays that find which part of the image a solid may cover.
_NOISE = 2.0  # The sensor's, in grey levels.
_FLAT_FACES = {'ball': (0, 0), 'cylinder': (0, 1), 'box': (1, 1)}  # Sides, top.


class Exposure(NamedTuple):
    """A BGR picture, its exact mask, and its exact depth along the optical axis (inf if none)."""

    bgr: np.ndarray
    mask: np.ndarray
    depth: np.ndarray
    kinds: np.ndarray | None = None  # In the garden, the id of the ground's kind.


class Renderer:
    """Pictures of some solids on the world's ground, through one lens."""

    def __init__(
        self, solids: Sequence[Solid], lens: Lens, terrain: Terrain = LEVEL, *, garden: bool = False
    ) -> None:
        self._terrain, self._pixel = terrain, 1 / lens.fx
        self._solids = self._stood(solids)
        rays = lens.rays()
        self._dark = np.flatnonzero(np.isnan(rays[..., 0]))
        self._rays = np.nan_to_num(rays, nan=0.577)
        self._table = _as_table(self._solids)
        ground, self._kinds = textures.ground_map(garden=garden)
        self._map = _shaded(ground, solids)
        grain = np.random.default_rng(0).normal(0, _NOISE, (lens.height + 64, lens.width + 64, 3))
        self._grain = np.rint(grain).astype(np.int8)

    def render(
        self, pose: Pose, mount: Mount, seed: int = 0, passing: Sequence[Solid] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the picture and the mask of `shoot`."""
        return self.shoot(pose, mount, seed, passing)[:2]

    def shoot(
        self, pose: Pose, mount: Mount, seed: int = 0, passing: Sequence[Solid] = ()
    ) -> Exposure:
        """Return what a robot's camera sees. `seed` picks the sensor's noise.

        `passing` solids are in this picture only, and cast no shadow.
        """
        camera, passing = self._terrain.carry(pose, mount), self._stood(passing)
        eye = (camera.x % LENGTH, camera.y, camera.height)
        dx, dy, dz = cv2.split(cv2.transform(self._rays, camera.rotation))
        depth, slabs = self._terrain.cast(eye, (dx, dy, dz))
        ground, depth = depth < _SIGHT, np.minimum(depth, _SIGHT)
        picture = np.empty((*dz.shape, 4), np.uint8)
        rows = _span(~ground.all(axis=1))
        if rows:
            picture[rows] = _backdrop(dx[rows], dy[rows], dz[rows])
        rows = _span(ground.any(axis=1))
        if rows:
            # The height is added so that an upright face has the same grain as the ground.
            along = dx[rows] + (dz[rows] + eye[2] / depth[rows]) * slabs[rows]
            colour = self._ground((*eye[:2], mount.height), along, dy[rows], depth[rows])
            colour[..., 3][slabs[rows]] = OBSTACLE
            np.copyto(_packed(picture)[rows], _packed(colour), where=ground[rows])
        table = np.concatenate([self._table, _as_table(passing)])
        table[:, 0] += np.rint((eye[0] - table[:, 0]) / LENGTH) * LENGTH  # The nearest repeat.
        owner = self._cast([*self._solids, *passing], table, eye, (dx, dy, dz), depth)
        hit = np.flatnonzero(owner >= 0)
        if len(hit):
            far = depth.take(hit)
            at = [
                start + along.take(hit) * far
                for start, along in zip(eye, (dx, dy, dz), strict=True)
            ]
            _packed(picture).put(hit, self._shade(table.T.take(owner.take(hit), axis=1), at, far))
        _packed(picture).put(self._dark, UNKNOWN)
        top, left = np.random.default_rng(seed).integers(64, size=2)
        grain = self._grain[top : top + dz.shape[0], left : left + dz.shape[1]]
        soft = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR), (3, 3), 0.55)
        mask, kinds = cv2.extractChannel(picture, 3), None
        if self._kinds is not None:
            x, y = (
                (dx * depth + eye[0]) * MAP_SCALE,
                (dy * depth + eye[1] + BREADTH / 2) * MAP_SCALE,
            )
            kinds = cv2.remap(self._kinds, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_WRAP)
            kinds *= mask == GROUND
        depth = np.where(depth < _SIGHT, depth * self._rays[..., 2], np.float32(np.inf))
        return Exposure(cv2.add(soft, grain, dtype=cv2.CV_8U), mask, depth, kinds)

    def _stood(self, solids: Sequence[Solid]) -> list[Solid]:
        return [each._replace(z=each.z + self._terrain.height(each.x)) for each in solids]

    def _ground(
        self, eye: Sequence[float], dx: np.ndarray, dy: np.ndarray, depth: np.ndarray
    ) -> np.ndarray:
        x, y = dx * depth + eye[0], dy * depth + (eye[1] + BREADTH / 2)
        colour = cv2.remap(
            self._map, x * MAP_SCALE, y * MAP_SCALE, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP
        )
        slant = np.sqrt(depth / eye[2])
        fine = self._texels(colour[..., 3] >> 7, x, y, depth * slant)
        colour = cv2.multiply(colour, fine, scale=1 / 128)
        colour[..., 3] = GROUND
        return colour

    def _texels(
        self, material: np.ndarray, u: np.ndarray, v: np.ndarray, far: np.ndarray
    ) -> np.ndarray:
        """Look up tiles at (u, v) metres, blurred to the size of a pixel `far` metres away."""
        blur = np.clip(np.log2(far * (1.5 * self._pixel * TILE_SCALE)), 0, BLURS - 1)
        index = material.astype(np.int32) * BLURS + blur.astype(np.int32)
        for metres in (v, u):
            index = index * TILE + ((metres * TILE_SCALE).astype(np.int32) & (TILE - 1))
        return textures.tiles().take(index)[..., None].view(np.uint8)

    def _cast(
        self,
        solids: Sequence[Solid],
        table: np.ndarray,
        eye: Sequence[float],
        rays: Sequence[np.ndarray],
        depth: np.ndarray,
    ) -> np.ndarray:
        """Return the index of the solid that each pixel sees, or -1, and shorten `depth` to it."""
        owner = np.full(depth.shape, -1, np.int16)
        for index, box in self._boxes(table, eye, rays):
            solid = solids[index]._replace(x=float(table[index, 0]))
            far = solid.distances(eye, *(ray[box] for ray in rays))
            nearer = far < depth[box]
            np.copyto(depth[box], far, where=nearer)
            np.copyto(owner[box], index, where=nearer)
        return owner

    def _boxes(
        self, table: np.ndarray, eye: Sequence[float], rays: Sequence[np.ndarray]
    ) -> list[tuple[int, tuple[slice, slice]]]:
        """Return the solids that may be in view, each with the rows and columns it may cover."""
        dx, dy, dz = (ray[::_COARSE, ::_COARSE] for ray in rays)
        x, y, z = (table[:, :3] - np.array(eye, np.float32)).T
        radius, away = table[:, 3] * (1 + 0.42 * table[:, 5]), np.hypot(x, y)
        slack = _COARSE * self._pixel * 1.5
        # Along the ray's track on the ground, a solid lies from `away - radius` to `away + radius`.
        ends = np.maximum(away - radius, 1e-3), away + radius
        low = np.minimum(*(np.arctan2(z - table[:, 4], end) for end in ends)) - slack
        high = np.maximum(*(np.arctan2(z + table[:, 4], end) for end in ends)) + slack
        ahead = np.sqrt(np.maximum(away**2 - radius**2, 0)) - np.where(away < radius, radius, 0)
        level = np.hypot(dx, dy) + 1e-6
        along = np.column_stack([x, y]) @ np.array([dx / level, dy / level]).reshape(2, -1)
        turn = np.arccos(np.clip(ahead / (away + 1e-6), -1, 1)) + slack / level.min()
        inside = along >= (away * np.cos(np.minimum(turn, np.pi)))[:, None]
        chosen = np.flatnonzero(inside.any(axis=1) & (away < _SIGHT))
        up = np.arctan2(dz, level).ravel()
        inside = inside[chosen] & (up >= low[chosen, None]) & (up <= high[chosen, None])
        inside = inside.reshape(-1, *dz.shape)
        spans = zip(chosen.tolist(), inside.any(axis=2), inside.any(axis=1), strict=True)
        return [(i, (_widened(down), _widened(over))) for i, down, over in spans if down.any()]

    def _shade(self, solid: np.ndarray, at: list[np.ndarray], far: np.ndarray) -> np.ndarray:
        """Return the packed colours of points `at` on solids, given as the table's columns."""
        cx, cy, cz, radius, half_height, flat_sides, flat_top, material = solid
        x, y, z = (at[0] - cx) / radius, (at[1] - cy) / radius, (at[2] - cz) / half_height
        inward = np.copysign(1 - np.hypot(x, y), z) * (1 - flat_sides)
        fine = self._texels(material, np.arctan2(y, x) * radius + cx, at[2] + inward * radius, far)
        # A flat face's normal is the one local coordinate that has reached 1.
        x, y, z = (
            value + flat * (np.trunc(value * 1.002) - value)
            for value, flat in ((x, flat_sides), (y, flat_sides), (z, flat_top))
        )
        sun = np.maximum(x * _SUN[0] + y * _SUN[1] + z * _SUN[2], 0)
        haze = far * (0.22 / _SIGHT)
        light = (0.58 + 0.55 * sun) * np.minimum(0.75 + 1.5 * at[2], 1) * (1 - haze)
        for channel, air in enumerate(textures.HAZE):
            fine[:, channel] = np.minimum(fine[:, channel] * light + haze * air, 255)
        fine[:, 3] = OBSTACLE
        return _packed(fine)


def _as_table(solids: Sequence[Solid]) -> np.ndarray:
    rows = [(*s[2:], *_FLAT_FACES[s.shape], list(MATERIALS).index(s.material)) for s in solids]
    return np.array(rows, np.float32).reshape(-1, 8)


def _backdrop(dx: np.ndarray, dy: np.ndarray, dz: np.ndarray) -> np.ndarray:
    picture = textures.panorama()
    column = (cv2.phase(dx, dy) * textures.PANORAMA_SCALE).astype(np.int32) % picture.shape[1]
    row = np.clip(textures.HORIZON - dz * textures.PANORAMA_SCALE, 0, len(picture) - 1)
    index = row.astype(np.int32) * picture.shape[1] + column
    return _packed(picture).take(index)[..., None].view(np.uint8)


def _shaded(ground: np.ndarray, solids: Sequence[Solid]) -> np.ndarray:
    """Return the ground's map with the shadow of each solid."""
    light = np.full(ground.shape[:2], 255, np.uint8)
    for solid in solids:
        for rise in np.linspace(-1, 1, 9 if solid.shape == 'ball' else 60):
            z = solid.z + rise * solid.half_height
            x, y = solid.x - z * _SUN[0] / _SUN[2], solid.y - z * _SUN[1] / _SUN[2]
            radius = solid.radius * (math.sqrt(1 - rise**2) if solid.shape == 'ball' else 1)
            if z >= 0:
                centre = round(x % LENGTH * MAP_SCALE * 8), round((y + BREADTH / 2) * MAP_SCALE * 8)
                cv2.circle(light, centre, round(radius * MAP_SCALE * 8), 185, -1, shift=3)
    soft = cv2.GaussianBlur(light, (0, 0), 1.2)
    shade = cv2.merge([soft, soft, soft, np.full_like(light, 255)])
    return cv2.multiply(ground, shade, scale=1 / 255)


def _packed(bgra: np.ndarray) -> np.ndarray:
    return bgra.view(np.uint32)[..., 0]


def _span(flags: np.ndarray) -> slice | None:
    where = flags.nonzero()[0]
    return slice(where[0], where[-1] + 1) if len(where) else None


def _widened(coarse: np.ndarray) -> slice:
    where = coarse.nonzero()[0]
    return slice(where[0] * _COARSE, (where[-1] + 1) * _COARSE)
