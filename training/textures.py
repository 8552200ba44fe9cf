"""Random colours and textures: made up, or cut from the real pictures. All are uint8 BGR."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from training.sources import Scene
from training.surfaces import Surface

SIDE = 256
Item = TypeVar('Item')


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    """Return one of the items."""
    return items[int(rng.integers(len(items)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """Return a number that is as likely to be doubled as halved."""
    return float(low * (high / low) ** rng.random())


def as_bytes(image: np.ndarray) -> np.ndarray:
    """Return an image clipped to uint8."""
    return image.clip(0, 255).astype(np.uint8)


def colour(rng: Generator, vivid: float = 0.25) -> np.ndarray:
    """Return a BGR colour: mostly greyish and warm, as buildings are, and sometimes `vivid`."""
    hue = rng.integers(180) if rng.random() < 0.5 else rng.integers(2, 28)
    saturation = rng.uniform(60, 255) if rng.random() < vivid else 130 * rng.random() ** 2
    hsv = np.array([[[hue, saturation, rng.uniform(25, 240)]]], np.uint8)
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].astype(np.float32)


def noise(rng: Generator, cells: float, shape: tuple[int, ...] = (SIDE, SIDE)) -> np.ndarray:
    """Return smooth float32 noise of about unit deviation, with that many bumps across."""
    size = max(round(cells * shape[0] / shape[1]), 2), max(round(cells), 2)
    coarse = rng.standard_normal(size, np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def grain(rng: Generator, strength: float) -> np.ndarray:
    """Return a (SIDE, SIDE, 1) factor around 1, uneven at all scales."""
    layers = (rng.random() ** 2 * noise(rng, cells) for cells in (4, 16, 64, 200))
    return (1 + strength * np.sum(list(layers), axis=0))[..., None]


def plain(rng: Generator) -> np.ndarray:
    """Return paint, concrete, asphalt or carpet."""
    return as_bytes(colour(rng, 0.15) * grain(rng, log_uniform(rng, 0.005, 0.25)))


def tiled(rng: Generator) -> np.ndarray:
    """Return tiles, bricks, planks or cobbles."""
    height = pick(rng, (16, 32, 32, 64))
    width = min(height * pick(rng, (1, 1, 2, 2, 4, 8)), SIDE)
    down, across = np.indices((SIDE, SIDE))
    if rng.random() < 0.2:
        down, across = (
            axis + (3 * noise(rng, 16)).astype(int).clip(-8, 8) + 8 for axis in (down, across)
        )
    across = across + (down // height % 2) * (width // 2) * (rng.random() < 0.6)
    row, column = down // height, across // width
    if rng.random() < 0.2:  # Herringbone.
        row, column = np.indices((SIDE, SIDE)) // min(height, 32)
        phase = (column - row) % 4
        row, column = row - (phase == 2), column - (phase == 1)
    base = colour(rng, 0.2)
    others = [colour(rng) if rng.random() < 0.3 else base * rng.uniform(0.6, 1.3) for _ in range(2)]
    choice = rng.choice(3, (40, 40), p=pick(rng, ((1, 0, 0), (1, 0, 0), (0.7, 0.2, 0.1))))
    if rng.random() < 0.08:
        choice = np.indices((40, 40)).sum(0) % 2
    faces = np.array([base, *others])[choice] * rng.normal(
        1, 0.18 * rng.random() ** 1.5, (40, 40, 1)
    )
    image = faces.astype(np.float32)[row, column]
    joint = pick(rng, (1, 1, 2, 3))
    tile = 40 * row + column
    joints = (tile != np.roll(tile, joint, 0)) | (tile != np.roll(tile, joint, 1))
    image[joints] = base * rng.uniform(0.25, 1.4)
    return as_bytes(image * grain(rng, log_uniform(rng, 0.005, 0.15)))


def striped(rng: Generator) -> np.ndarray:
    """Return stripes or checks in two colours."""
    down, across = np.indices((SIDE, SIDE)) // rng.integers(8, 70)
    pattern = pick(rng, (down, across, down + across)) % 2
    return as_bytes(np.array([colour(rng, 0.6), colour(rng, 0.6)])[pattern] * grain(rng, 0.05))


def recoloured(rng: Generator, image: np.ndarray, spread: float = 0.12) -> np.ndarray:
    """Return the image under another light."""
    gains = np.exp(rng.normal(0, spread, 3) + rng.normal(0, 2 * spread))
    return cv2.transform(image, np.diag(gains))


class Textures:
    """Textures by what they are used for."""

    def __init__(self, scenes: list[Scene], rng: Generator) -> None:
        def crops(
            origins: tuple[str, ...], surface: Surface | None, side: int, least: float = 0.85
        ) -> list[np.ndarray]:
            found = []
            for scene in (scene for scene in scenes if scene.origin in origins):
                for _ in range(12):
                    y, x = rng.integers(np.maximum(np.array(scene.mask.shape) - side, 1))
                    window = np.s_[y : y + side, x : x + side]
                    crop = scene.bgr[window]
                    inside = surface is None or np.mean(scene.mask[window] == surface) > least
                    if inside and np.mean(crop > 235) < 0.08 and crop.mean() > 25:
                        found.append(crop)
            return found or [plain(rng)]

        self._soil = crops(('yard',), Surface.GROUND, 300)
        self._foliage = crops(('offroad',), Surface.SCENERY, 100)
        self._leaves = crops(('yard',), Surface.UNLABELLED, 240, 0.6)
        self._shelves = crops(('aisles', 'corridor'), Surface.STRUCTURE, 120)
        self._photos = crops(('photos',), None, 220)

    def soil(self, rng: Generator) -> np.ndarray:
        """Return grass, sand, leaves or bare earth."""
        return recoloured(rng, pick(rng, self._soil))

    def foliage(self, rng: Generator) -> np.ndarray:
        """Return a hedge or a bush, seen from the side."""
        leaves = recoloured(rng, pick(rng, pick(rng, (self._foliage, self._leaves))), 0.2)
        clumps = np.exp(rng.uniform(0, 0.45) * noise(rng, rng.uniform(3, 14), leaves.shape))
        return as_bytes(leaves * clumps[..., None])

    def photo(self, rng: Generator) -> np.ndarray:
        """Return a part of any photograph."""
        return recoloured(rng, pick(rng, pick(rng, (self._photos, self._photos, self._shelves))))

    def floor(self, rng: Generator) -> np.ndarray:
        """Return the surface of a floor, road or pavement."""
        if rng.random() < 0.05:  # A patterned carpet.
            pattern = np.tile(cv2.resize(self.photo(rng), (32, 32)), (8, 8, 1))
            return cv2.addWeighted(plain(rng), 0.6, pattern, 0.4, 0)
        return pick(rng, (plain, plain, tiled, tiled, tiled, self.soil))(rng)

    def wall(self, rng: Generator) -> np.ndarray:
        """Return the surface of a wall or of a thing."""
        makers = (*[plain] * 6, tiled, *[self.photo] * 5)
        return (striped if rng.random() < 0.06 else pick(rng, makers))(rng)
