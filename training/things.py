"""Things to stand on the ground of a picture, and flat marks that are not things.

The marks are pasted in the same way, so that the network cannot go by the pasting.
"""

import cv2
import numpy as np
from numpy.random import Generator

from training.surfaces import Surface, is_ground
from training.textures import Textures, as_bytes, log_uniform, noise, pick, recoloured, striped

_SIDE = 96


def made_up(rng: Generator, cut_outs: list[np.ndarray], textures: Textures) -> np.ndarray:
    """Return a BGRA box, cone, barrel or lump, or a real thing's outline filled with a texture."""
    makers = (textures.wall, textures.wall, textures.wall, textures.foliage, textures.soil, striped)
    fill = cv2.resize(pick(rng, makers)(rng), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    down, across = np.indices((_SIDE, _SIDE), np.float32) / (_SIDE - 1)
    shade = 1 + rng.uniform(0, 0.15) * noise(rng, 3, down.shape) + rng.normal(0, 0.2) * across
    kind = rng.integers(7)
    if kind < 2:  # A box, seen on a corner.
        corner, lid = rng.uniform(0.05, 0.95), rng.uniform(0, 0.25)
        slope = np.where(across < corner, 1 - across / corner, (across - corner) / (1 - corner))
        inside = (down < 1 - lid * slope / 2) & (down > lid * np.abs(slope - 0.3) / 2)
        shade *= np.where(across < corner, rng.uniform(0.55, 1.3), 1)
        shade *= np.where(down < lid * (1 - slope / 2), rng.uniform(0.9, 1.5), 1)
    elif kind == 2:
        inside = np.abs(2 * across - 1) < 1 - rng.uniform(0, 0.9) * (1 - down)
    elif kind == 3:
        inside = np.hypot(2 * across - 1, 2 * down - 1) < 1 + 0.08 * noise(rng, 6, down.shape)
        shade *= 1.2 - 0.5 * down
    elif kind == 4:
        inside = down >= 0
    else:
        inside = cv2.resize(pick(rng, cut_outs)[..., 3], (_SIDE, _SIDE)) > 127
    return np.dstack([as_bytes(fill * shade[..., None]), inside * np.uint8(255)])


def stand_thing(
    rng: Generator, bgr: np.ndarray, mask: np.ndarray, sprite: np.ndarray
) -> np.ndarray | None:
    """Draw a BGRA sprite on the ground, in place. Return where it covers the picture."""
    if (foot := _ground_pixel(rng, mask)) is None:
        return None
    height = len(mask) * log_uniform(rng, 0.09, 0.9) * (0.35 + 0.65 * foot[1] / len(mask))
    width = min(height * sprite.shape[1] / len(sprite), 0.5 * mask.shape[1])
    width *= log_uniform(rng, 0.55, 1.35)
    if rng.random() < 0.07:  # A thin post.
        sprite = np.dstack([sprite[..., :3], np.full(sprite.shape[:2], 255, np.uint8)])
        width, height = rng.uniform(2.5, 8), max(height, 0.2 * len(mask))
    sprite = _sized(sprite[:, :: pick(rng, (1, -1))], width, height)
    colours = sprite[..., :3]
    alpha: np.ndarray = sprite[..., 3].astype(np.float32) / 255
    gains = np.full(3, np.clip(bgr[::8, ::8].mean() / 110, 0.2, 1.2))
    if rng.random() < 0.12:  # Nearly the colour of the ground that it stands on.
        beneath = bgr[max(foot[1] - 8, 0) : foot[1] + 1, foot[0]].mean(0)
        gains = beneath / (colours.mean((0, 1)) + 1) * rng.uniform(0.7, 1.3)
    colours = recoloured(rng, cv2.transform(colours, np.diag(gains)), 0.07)
    if rng.random() < 0.17:  # More of what stands beside the path.
        colours = _part_of(rng, bgr, ~is_ground(mask), alpha.shape, colours)
        alpha = np.ones_like(alpha) if rng.random() < 0.5 else alpha
    x, y = foot[0] - alpha.shape[1] // 2, foot[1] - len(alpha)
    if rng.random() < 0.15:  # Its reflection.
        mirrored = cv2.blur(alpha[::-1], (3, 5)) * rng.uniform(0.1, 0.45)
        _blend(bgr, cv2.blur(colours[::-1], (3, 7)), mirrored, x, foot[1], mask)
    elif rng.random() < 0.35:
        _shadow(rng, bgr, mask, alpha, foot)
    if rng.random() < 0.6:
        alpha = cv2.GaussianBlur(
            alpha, (5, 5), rng.uniform(0.3, 1.2), borderType=cv2.BORDER_CONSTANT
        )
    covered = _blend(bgr, colours, alpha, x, y) > 0.4
    mask[covered] = Surface.THING
    return covered


def lay_mark(rng: Generator, bgr: np.ndarray, mask: np.ndarray, sprite: np.ndarray) -> None:
    """Draw a sprite's shape as a shadow, a patch of sun or a patch of ground, in place."""
    if (foot := _ground_pixel(rng, mask)) is None:
        return
    width = mask.shape[1] * log_uniform(rng, 0.04, 0.45)
    alpha = _sized(sprite, width, width * log_uniform(rng, 0.1, 0.6))[..., 3] / np.float32(255)
    x, y = foot[0] - alpha.shape[1] // 2, foot[1] - len(alpha)
    if rng.random() < 0.5:
        _shadow(rng, bgr, mask, cv2.resize(alpha, alpha.shape[1:] * 2), foot)
    elif rng.random() < 0.4:
        _blend(bgr, np.float32(255), cv2.blur(alpha, (3, 3)) * rng.uniform(0.1, 0.7), x, y, mask)
    elif (patch := _part_of(rng, bgr, is_ground(mask), alpha.shape, alpha)) is not alpha:
        _blend(bgr, recoloured(rng, patch, 0.06), alpha, x, y, mask)


def _shadow(
    rng: Generator, bgr: np.ndarray, mask: np.ndarray, alpha: np.ndarray, foot: tuple[int, int]
) -> None:
    """Darken the ground with a shape that falls away from a foot, slanted and foreshortened."""
    rows, columns = alpha.shape
    slant, length = rng.normal(0, 0.7), rng.uniform(0.08, 0.5) * pick(rng, (1, -1))
    matrix = np.array(
        [[1, -slant, foot[0] - columns / 2 + slant * rows], [0, length, foot[1] - length * rows]]
    )
    shadow = cv2.warpAffine(alpha, matrix, mask.shape[::-1])
    x, y, width, height = cv2.boundingRect((shadow > 0).view(np.uint8))
    if width:
        soft = cv2.blur(shadow[y : y + height, x : x + width], (int(rng.integers(1, 7)), 2))
        _blend(bgr, np.float32([12, 4, 0]), soft * rng.uniform(0.2, 0.75), x, y, mask)


def _ground_pixel(rng: Generator, mask: np.ndarray) -> tuple[int, int] | None:
    rows, columns = np.nonzero(is_ground(mask[2::4, 2::4]))
    if not len(rows):
        return None
    index = rng.integers(len(rows))
    return int(4 * columns[index] + rng.integers(4)), int(4 * rows[index] + rng.integers(4))


def _sized(sprite: np.ndarray, width: float, height: float) -> np.ndarray:
    size = max(round(width), 3), max(round(height), 3)
    while len(sprite) > 2 * size[1] and sprite.shape[1] > 2 * size[0]:
        sprite = cv2.pyrDown(sprite)
    return cv2.resize(sprite, size)


def _part_of(
    rng: Generator, bgr: np.ndarray, where: np.ndarray, shape: tuple[int, ...], default: np.ndarray
) -> np.ndarray:
    """Return a part of the picture that lies almost wholly `where`, or else the default."""
    for y, x in rng.integers(np.maximum(np.subtract(where.shape, shape), 1), size=(8, 2)):
        window = np.s_[y : y + shape[0], x : x + shape[1]]
        if where[window].shape == shape and where[window].mean() > 0.95:
            return bgr[window].copy()
    return default


def _blend(
    bgr: np.ndarray,
    colours: np.ndarray | np.floating,
    alpha: np.ndarray,
    x: int,
    y: int,
    mask: np.ndarray | None = None,
) -> np.ndarray:
    """Mix colours in at (x, y), only on the ground if there is a mask. Return the whole alpha."""
    whole = np.zeros(bgr.shape[:2], np.float32)
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + alpha.shape[1], bgr.shape[1]), min(y + len(alpha), len(bgr))
    if right > left and bottom > top:
        window, part = (
            np.s_[top:bottom, left:right],
            np.s_[top - y : bottom - y, left - x : right - x],
        )
        whole[window] = alpha[part] * (1 if mask is None else is_ground(mask[window]))
        paint = np.broadcast_to(colours, (*alpha.shape, 3))[part].astype(np.uint8)
        bgr[window] = cv2.blendLinear(paint, bgr[window], whole[window], 1 - whole[window])
    return whole
