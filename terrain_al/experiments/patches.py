"""Squares pasted on true ground: a piece of the frame's own obstacles, or a made-up pattern."""

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.images.windows import Box

_FEATHER = 4
_NOISE = (2, 12)  # The range of its standard deviation.


def find_square(where: np.ndarray, side: int, rng: np.random.Generator) -> Box | None:
    """Return a random square that lies wholly where the boolean image is true, if there is one."""
    fits = cv2.erode(
        where.view(np.uint8), np.ones((side, side), np.uint8), anchor=(0, 0), borderValue=(0,)
    )
    corners = np.flatnonzero(fits)
    if not len(corners):
        return None
    y, x = divmod(int(rng.choice(corners)), where.shape[1])
    return Box(x, y, side, side)


def find_site(truth: np.ndarray, rng: np.random.Generator) -> Box | None:
    """Return a square on the ground of the lower half, 1/5 to 1/3 of the frame's height."""
    height = len(truth)
    ground = truth == GROUND
    ground[: height // 2] = False
    return find_square(ground, int(rng.integers(height // 5, height // 3 + 1)), rng)


def inner_half(site: Box) -> Box:
    """Return the part of a site that is scored."""
    return Box(site.x + site.width // 4, site.y + site.width // 4, *[site.width // 2] * 2)


def with_intruder(
    bgr: np.ndarray, truth: np.ndarray, site: Box, rng: np.random.Generator
) -> np.ndarray | None:
    """Return the frame with one of its own obstacles on the site, if it has one that large."""
    source = find_square(truth == OBSTACLE, site.width, rng)
    return None if source is None else _pasted(bgr, site, source.of(bgr))


def with_stranger(bgr: np.ndarray, site: Box, rng: np.random.Generator) -> np.ndarray:
    """Return the frame with a plain, striped or checked thing of random colours on the site."""
    hsv = rng.integers((0, 60, 60), (180, 256, 256), (1, 2, 3)).astype(np.uint8)
    colours = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0]
    down, across = np.indices((site.width, site.width)) // rng.integers(4, site.width // 4 + 5)
    plain, stripes, checks = 0 * down, (down, across)[rng.integers(2)], down + across
    thing = colours[(plain, stripes, checks)[rng.integers(3)] % 2]
    return _pasted(bgr, site, thing + rng.normal(0, rng.uniform(*_NOISE), thing.shape))


def _pasted(bgr: np.ndarray, site: Box, thing: np.ndarray) -> np.ndarray:
    steps = np.arange(1, site.width + 1)
    ramp = np.minimum(np.minimum(steps, steps[::-1]) / _FEATHER, 1)
    alpha = np.minimum.outer(ramp, ramp)[..., None]
    pasted = bgr.copy()
    site.of(pasted)[:] = np.clip(np.rint(alpha * thing + (1 - alpha) * site.of(bgr)), 0, 255)
    return pasted
