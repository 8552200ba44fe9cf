"""Frames spoiled a little, in which things must still be found, and frames that show nothing."""

import cv2
import numpy as np

_FOG = 190
_NOISE = 2


def hazy(bgr: np.ndarray, turn: int, rng: np.random.Generator) -> np.ndarray:
    """Return the frame blurred, shaken, foggy or flared, each in its turn."""
    height, width = bgr.shape[:2]
    if turn % 4 == 0:
        return cv2.GaussianBlur(bgr, (0, 0), width / 160)
    if turn % 4 == 1:
        return cv2.blur(bgr, (width // 16, 1))
    if turn % 4 == 2:
        return _as_bytes(0.3 * bgr + 0.7 * _FOG)
    down, across = np.ogrid[:height, :width]
    away = np.hypot(across - rng.uniform(0, width), down - rng.uniform(0, height / 2))
    return _as_bytes(bgr + 170 * np.exp(-0.5 * (away / (0.4 * width)) ** 2)[..., None])


def blind(bgr: np.ndarray, turn: int, rng: np.random.Generator) -> np.ndarray:
    """Return the frame covered, out of focus, in dense fog or mostly dead, each in its turn."""
    height, width = bgr.shape[:2]
    if turn % 4 == 0:
        shading = cv2.resize(
            rng.uniform(0.85, 1.15, (3, 3)), (width, height), interpolation=cv2.INTER_CUBIC
        )
        spoiled = shading[..., None] * rng.uniform(18, 220) * rng.uniform(0.95, 1.05, 3)
    elif turn % 4 == 1:
        small = cv2.resize(bgr, (64, 64 * height // width), interpolation=cv2.INTER_AREA)
        spoiled = cv2.resize(cv2.GaussianBlur(small / 1.0, (0, 0), 64 / 16), (width, height))
    elif turn % 4 == 2:
        spoiled = 0.05 * bgr + 0.95 * _FOG
    else:
        spoiled = bgr.copy()
        spoiled[height // 3 :] = rng.choice([128, 255])
    return _as_bytes(spoiled + _NOISE * rng.standard_normal(bgr.shape, np.float32))


def _as_bytes(image: np.ndarray) -> np.ndarray:
    return np.rint(image).clip(0, 255).astype(np.uint8)
