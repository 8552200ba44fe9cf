"""The rendered world's surfaces, all made from seeded noise. Pictures are BGRA, for fast lookup."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from terrain_al.classes import OBSTACLE, SKY
from terrain_al.kinds import FIRST_KIND
from terrain_al.simulation.scene import BREADTH, LENGTH, garden_y, path_y

MAP_SCALE = 20.0  # Pixels per metre of the ground's map.
TILE, TILE_SCALE, BLURS = 256, 170.0, 5  # A tile's side, its pixels per metre, its blur levels.
PANORAMA_SCALE = 2048 / (2 * np.pi)  # Pixels per radian.
HORIZON = 340  # The panorama's row at zero elevation.
GARDEN_KINDS = 'path=0, lawn=40, mud=80'
HAZE = (226, 212, 196)

# Dark and light colour, grain across and upwards (tile pixels), and pixels between dark joints.
MATERIALS = {
    'grass': ((84, 90, 84), (160, 166, 176), 1.0, 1.6, 0),
    'gravel': ((100, 100, 102), (152, 152, 152), 1.4, 1.4, 0),
    'leaves': ((16, 34, 14), (52, 112, 62), 3.0, 3.0, 0),
    'crown': ((22, 58, 28), (70, 156, 104), 9.0, 9.0, 0),
    'stone': ((102, 98, 96), (178, 172, 168), 5.0, 4.0, 0),
    'bark': ((26, 36, 48), (76, 98, 124), 1.8, 14.0, 0),
    'post': ((44, 62, 92), (78, 108, 150), 1.2, 20.0, 0),
    'barrel': ((150, 74, 20), (186, 100, 36), 12.0, 12.0, 51),
    'crate': ((34, 52, 168), (54, 82, 208), 24.0, 1.5, 21),
    'grey block': ((120, 120, 120), (138, 138, 138), 9.0, 9.0, 0),
    'black bin': ((12, 12, 12), (28, 28, 28), 12.0, 12.0, 0),
    'trousers': ((70, 44, 30), (110, 72, 48), 3.0, 12.0, 0),
    'jacket': ((30, 110, 170), (50, 150, 220), 8.0, 8.0, 0),
    'flowers': ((30, 50, 40), (170, 60, 230), 5.0, 5.0, 0),
}


def _noise(
    rng: np.random.Generator, shape: tuple[int, int], across: float, up: float
) -> np.ndarray:
    """Return noise of unit variance that repeats at the edges, with grains of about that size."""
    coarse = max(int(shape[0] / up / 2), 2), max(int(shape[1] / across / 2), 2)
    knots = np.pad(rng.standard_normal(coarse, dtype=np.float32), 2, mode='wrap')
    sy, sx = coarse[0] / shape[0], coarse[1] / shape[1]
    to_knots = np.array([[sx, 0, 2], [0, sy, 2]])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
    return cv2.warpAffine(knots, to_knots, shape[::-1], flags=flags) * 1.1


def _rough(rng: np.random.Generator, shape: tuple[int, int], x: float, y: float) -> np.ndarray:
    fine, middle, coarse = (_noise(rng, shape, x * k, y * k) for k in (0.4, 1, 3))
    return 0.45 * fine + 0.7 * middle + 0.5 * coarse


def _mix(first: ArrayLike, second: ArrayLike, share: np.ndarray) -> np.ndarray:
    start, end = np.asarray(first, np.float32), np.asarray(second, np.float32)
    return start + (end - start) * np.clip(share, 0, 1).astype(np.float32)[..., None]


def _bgra(bgr: np.ndarray, alpha: ArrayLike = 0) -> np.ndarray:
    picture = cv2.cvtColor(cv2.convertScaleAbs(bgr), cv2.COLOR_BGR2BGRA)
    picture[..., 3] = alpha
    return picture


@functools.cache
def tiles() -> np.ndarray:
    """Return the pixels of every material at every blur, one uint32 each, flattened.

    Grass and gravel scale the map's colour, 128 being no change.
    """
    rng, levels = np.random.default_rng(0), []
    for dark, light, across, up, joints in MATERIALS.values():
        tile = _mix(dark, light, 0.5 + 0.3 * _rough(rng, (TILE, TILE), across, up))
        if joints:
            tile[np.arange(TILE) % joints < 3] *= 0.55
        wide = np.pad(_bgra(tile), ((32, 32), (32, 32), (0, 0)), mode='wrap')
        levels += [cv2.blur(wide, (2**k, 2**k))[32:-32, 32:-32] for k in range(BLURS)]
    return np.array(levels).view(np.uint32).ravel()


class Ground(NamedTuple):
    """The ground from above, with y = 0 in its middle row."""

    picture: np.ndarray  # Alpha is 255 where it has the grain of gravel.
    kinds: np.ndarray | None = None  # Their ids, in the order of GARDEN_KINDS.


@functools.cache
def ground_map(*, garden: bool = False) -> Ground:
    """Return the park's ground, or the garden's, whose path winds more and which has mud."""
    rng, shape = np.random.default_rng(1), (int(BREADTH * MAP_SCALE), int(LENGTH * MAP_SCALE))
    x, y = (np.arange(n, dtype=np.float32) / MAP_SCALE for n in shape[::-1])
    off = np.abs(y[:, None] - BREADTH / 2 - (garden_y if garden else path_y)(x))
    fine, broad = _rough(rng, shape, 1.5, 1.5), _rough(rng, shape, 14, 14)
    grass = _mix((58, 132, 84), (84, 166, 140), 0.45 + 0.17 * broad + 0.1 * fine)
    ruts = np.exp(-(((off - 0.33) / 0.16) ** 2))
    gravel = _mix((116, 150, 172), (152, 184, 204), 0.3 + 0.4 * ruts + 0.1 * (broad - fine))
    path = np.clip((0.72 - off + 0.04 * (fine + broad)) / 0.14 + 0.5, 0, 1)
    if not garden:
        return Ground(_bgra(_mix(grass, gravel, path), path * 255))
    mud = np.clip((_noise(rng, shape, 16, 16) + 0.05 * fine - 0.75) / 0.15 + 0.5, 0, 1)
    earth = _mix((44, 66, 88), (70, 98, 122), 0.5 + 0.15 * (fine + broad))
    picture = _mix(_mix(grass, earth, mud), gravel, path)
    kinds = FIRST_KIND + np.where(path > 0.5, 0, np.where(mud > 0.5, 2, 1))
    return Ground(_bgra(picture, np.maximum(path, mud) * 255), kinds.astype(np.uint8))


@functools.cache
def panorama() -> np.ndarray:
    """Return the sky, hills and distant woods by azimuth and elevation. Alpha is the class."""
    rng, shape = np.random.default_rng(2), (HORIZON + 32, 2048)
    up = np.broadcast_to((HORIZON - np.arange(shape[0]))[:, None] / PANORAMA_SCALE, shape)
    picture = _mix((240, 222, 200), (222, 150, 84), up * 2.2)
    clouds = _rough(rng, shape, 22, 6) * 0.5 + _noise(rng, shape, 70, 16) * 0.6
    picture = _mix(picture, (248, 246, 244), (clouds - 0.35) * np.clip(up * 6, 0, 0.9))
    hills = 0.075 + 0.014 * _rough(rng, (4, 2048), 60, 1)[0]
    picture = _mix(picture, (176, 160, 128), (hills - up) * PANORAMA_SCALE)
    woods = 0.036 + 0.008 * _rough(rng, (4, 2048), 4, 1)[0]
    leaves = _mix((70, 88, 54), (96, 132, 92), 0.3 + up * 8 + 0.2 * _rough(rng, shape, 1.5, 1.5))
    picture = _mix(picture, leaves, (woods - up) * PANORAMA_SCALE)
    return _bgra(picture, np.where(up < np.maximum(hills, woods), OBSTACLE, SKY))
