"""A picture of a level plane in perspective, on which things can be laid and stood."""

import cv2
import numpy as np
from numpy.random import Generator

from training.surfaces import Surface, is_ground
from training.textures import log_uniform, noise


class Canvas:
    """A float32 picture and its mask. The lens is shifted, not tilted, so uprights stay upright.

    Places on the plane are complex numbers: metres to the right, plus i times metres ahead.
    """

    def __init__(self, bgr: np.ndarray, mask: np.ndarray, horizon: float, rng: Generator) -> None:
        self.bgr, self.mask, self.horizon = bgr.astype(np.float32), mask.copy(), horizon
        rows, columns = mask.shape
        self.height = log_uniform(rng, 0.25, 1.6)
        self._focal = columns * rng.uniform(0.4, 0.9)
        self._rows = np.arange(rows, dtype=np.float32)[:, None]
        self._rays = (np.arange(columns, dtype=np.float32) - columns / 2) / self._focal + 1j
        self.depth = self._focal * self.height / np.maximum(self._rows - horizon, 0.5)
        self.places = (self.depth * self._rays).astype(np.complex64)

    def laid(self, texture: np.ndarray, metres: float, places: np.ndarray) -> np.ndarray:
        """Return the picture of a texture that repeats, mirrored, every so many metres."""
        density = len(texture) / metres
        footprint = density * self.depth[:, 0] ** 1.5 / (self._focal * self.height**0.5)
        levels = np.log2(footprint).round().clip(0, 5)
        seen = np.empty((*places.shape, *texture.shape[2:]), np.float32)
        for level in range(6):
            if (rows := levels == level).any():
                at = places[rows] * np.float32(density / 2**level)
                seen[rows] = _sampled(texture, at.real, at.imag)
            texture = cv2.pyrDown(texture)
        return seen

    def blend(self, image: np.ndarray, alpha: np.ndarray | np.floating) -> None:
        """Mix an image or a colour into the ground."""
        self.bgr += (alpha * is_ground(self.mask))[..., None] * (image - self.bgr)

    def stand(
        self,
        rng: Generator,
        corners: np.ndarray,
        heights: tuple[float, float],
        texture: np.ndarray,
        surface: Surface,
        ragged: float = 0.0,
    ) -> None:
        """Draw a prism over a polygon of places, from outside or, for a room, from inside."""
        bottom, top = heights
        sides = np.roll(corners, -1) - corners
        rays = self._rays[:, None]
        slant = (rays.conj() * sides).imag + 1e-9
        depths = (corners.conj() * sides).imag / slant
        along = (corners.conj() * rays).imag / slant
        depths[(along < 0) | (along > 1) | (depths < 0.15)] = np.inf
        columns = np.flatnonzero(np.isfinite(depths.min(1)))
        if not len(columns):
            return
        window = np.s_[:, columns[0] : columns[-1] + 1]
        side = depths[window[1]].argmin(1)
        depth = np.minimum(depths[window[1]].min(1), 1e3).astype(np.float32)
        lengths = np.abs(sides)
        run = (lengths.cumsum() - lengths)[side] + lengths[side] * along[window[1]][
            np.arange(len(side)), side
        ].clip(0, 1)
        if ragged:  # Leaves face every way, so a hedge is not foreshortened as a wall is.
            run = np.minimum(depth, 30).cumsum() / self._focal
        up = self.height - (self._rows - self.horizon) * depth / self._focal
        if top < self.height:
            lid = self._lid(corners, top, ragged * noise(rng, 50, self.mask.shape) if ragged else 0)
            down, across = np.nonzero(lid)
            leaves = texture[down % len(texture), across % texture.shape[1]]
            self.bgr[lid] = (leaves if ragged else texture.mean((0, 1))) * rng.uniform(0.8, 1.4)
            self.mask[lid] = surface

        density = len(texture) / log_uniform(rng, 0.5, 4)
        faces = _sampled(texture, np.broadcast_to(run * density, up.shape), (top - up) * density)
        light = 0.85 + rng.uniform(0.03, 0.3) * np.cos(np.angle(sides[side]) - rng.uniform(0, 7))
        shade = light.astype(np.float32) * (1 + rng.uniform(-0.2, 0.3) * up.clip(0, 1.5))
        if not ragged and rng.random() < 0.35:  # A skirting board or a plinth.
            shade = np.where(up < rng.uniform(0.02, 0.15), shade * rng.uniform(0.2, 1.3), shade)
        if ragged:
            up = up + ragged * noise(rng, len(side) / 7, up.shape)
        inside = (up >= bottom) & (up <= top) & (depth < 1e3)
        if bottom < 0.05:  # Light is scarce where it meets the ground.
            gloom = rng.uniform(0, 0.5) * np.exp(-np.abs(up) / rng.uniform(0.01, 0.08))
            self.bgr[window] *= (1 - gloom * (depth < 1e3))[..., None]
        np.copyto(self.bgr[window], faces * shade[..., None], where=inside[..., None])
        self.mask[window][inside] = surface

    def mirror(self, rng: Generator) -> None:
        """Make the ground glossy: it reflects what stands behind it, with streaks of glare."""
        rows = np.broadcast_to(self._rows, self.mask.shape)
        feet = np.maximum.accumulate(np.where(is_ground(self.mask), np.float32(0), rows), axis=0)
        columns = np.broadcast_to(np.arange(self.mask.shape[1], dtype=np.float32), rows.shape)
        reflection = _sampled(self.bgr, columns, 2 * feet - rows)
        reflection *= 1 + rng.uniform(0, 3) * (reflection / 255).clip(0, 1) ** 4
        blur = log_uniform(rng, 0.5, 5)
        reflection = cv2.GaussianBlur(reflection, (0, 0), blur, sigmaY=blur * rng.uniform(1, 3))
        grazing = (1 - self.height / np.hypot(self.depth, self.height)) ** rng.uniform(0.5, 3)
        self.blend(reflection, np.float32(rng.uniform(0.15, 0.8)) * grazing)
        for _ in range(rng.integers(4)):
            y, x = rng.uniform(max(self.horizon, 0), len(rows)), rng.uniform(0, self.mask.shape[1])
            tall, wide = log_uniform(rng, 8, 90), log_uniform(rng, 3, 35)
            glare = np.exp(-(((self._rows - y) / tall) ** 2)) * np.exp(
                -(np.abs((columns[0] - x) / wide) ** rng.uniform(2, 5))
            )
            self.blend(np.float32(255) * np.ones(3), (glare * rng.uniform(0.2, 1.3)).clip(0, 1))

    def _lid(self, corners: np.ndarray, top: float, margin: np.ndarray | float) -> np.ndarray:
        """Return where the top of a convex prism is seen, from above."""
        places = self.places * np.float32(1 - top / self.height)
        sides = np.roll(corners, -1) - corners
        turning = np.sign((sides[0].conj() * sides[1]).imag)
        inside = np.broadcast_to(self._rows > self.horizon, places.shape).copy()
        for corner, side in zip(corners, sides, strict=True):
            across = np.complex64(turning * side.conj() / abs(side))
            inside &= ((places - np.complex64(corner)) * across).imag > margin
        return inside


def _sampled(texture: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return a texture's values at any coordinates, mirroring it at its edges."""
    # OpenCV mirrors step by step, which is slow far from the texture.
    maps = [
        np.abs(at - 2 * size * np.rint(at / (2 * size))).astype(np.float32)
        for at, size in ((x, texture.shape[1] - 1), (y, len(texture) - 1))
    ]
    return cv2.remap(texture, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
