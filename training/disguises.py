"""Ground that looks like a covered lens, and obstacles that look like ground."""

import cv2
import numpy as np
from numpy.random import Generator

from terrain_al.features.network import CELL
from training.surfaces import Surface, is_ground
from training.textures import as_bytes, colour, log_uniform, pick

_OBSTACLES = (Surface.SCENERY, Surface.STRUCTURE, Surface.NOT_GROUND)


def smooth_the_ground(rng: Generator, bgr: np.ndarray, mask: np.ndarray) -> None:
    """Make the ground perfectly plain, in place, if enough stands on it to show that it is ground.

    A dead part of the picture is plain too, but its edge is straight and nothing stands on it.
    """
    ground = is_ground(mask)
    skyline = ground.argmax(0)[ground.any(0)]
    if not 0.15 < ground.mean() < 0.85 or np.ptp(skyline) < 8:
        return
    base = pick(rng, (colour(rng, 0.15), np.array(cv2.mean(bgr, ground.view(np.uint8))[:3])))
    light = rng.normal(1, pick(rng, (0.01, 0.12)), (pick(rng, (2, 3)), pick(rng, (1, 2)), 1))
    plain = cv2.resize(as_bytes(light * base), mask.shape[::-1])
    cv2.copyTo(plain, ground.view(np.uint8), bgr)


def hang_ground_above(rng: Generator, bgr: np.ndarray, mask: np.ndarray) -> None:
    """Copy the bottom of the picture to its top, in place, if that leaves it above the horizon."""
    rows = rng.integers(15, 60)
    if not is_ground(mask[: rows + 12]).any():
        bgr[:rows], mask[:rows] = bgr[-rows:], Surface.NOT_GROUND


def fill_the_view(rng: Generator, bgr: np.ndarray, mask: np.ndarray, embedding: np.ndarray) -> None:
    """Fill the picture, in place, with a part of its own obstacles, as if the robot had met it."""
    side = int(log_uniform(rng, 40, 130))
    for y, x in rng.integers(np.subtract(mask.shape, side), size=(10, 2)):
        window = np.s_[y : y + side, x : x + side]
        if np.isin(mask[window], _OBSTACLES).mean() > 0.97 and np.median(bgr[window]) < 200:
            near = cv2.resize(bgr[window], (round(side * log_uniform(rng, 0.8, 4)),) * 2)
            tiles = cv2.copyMakeBorder(near, 0, len(bgr), 0, bgr.shape[1], cv2.BORDER_REFLECT)
            bgr[:], mask[:] = tiles[: len(bgr), : bgr.shape[1]], Surface.NOT_GROUND
            embedding[:] = embedding[(y + side // 2) // CELL, (x + side // 2) // CELL]
            return
