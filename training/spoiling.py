"""What cameras and weather do to a picture: harmless changes, and those that leave nothing."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from training.surfaces import Surface, is_ground
from training.textures import as_bytes, colour, log_uniform, noise, pick

_NOISE = np.random.default_rng(0).standard_normal((512, 640, 3), np.float32)
_LEVELS = np.linspace(0, 1, 256)[:, None]


def other_camera(rng: Generator, bgr: np.ndarray) -> np.ndarray:
    """Return the picture with another exposure, white balance, tone curve and saturation."""
    saturation = 0 if rng.random() < 0.04 else log_uniform(rng, 0.55, 1.6)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    if saturation:
        crosstalk = rng.normal(0, 0.07, (3, 3))
        mixing += crosstalk - crosstalk.mean(1, keepdims=True)
        mixing *= np.exp(rng.normal(0, 0.08, (3, 1)))
    gain = log_uniform(rng, 0.15, 0.6) if rng.random() < 0.12 else log_uniform(rng, 0.65, 1.45)
    backlit = rng.random() < 0.06  # A bright sky leaves the ground in the dark.
    curve = 255 * gain * _LEVELS ** (rng.uniform(1.5, 3) if backlit else log_uniform(rng, 0.7, 1.5))
    return cv2.LUT(cv2.transform(bgr, mixing), as_bytes(curve))


def hazy(rng: Generator, bgr: np.ndarray) -> np.ndarray:
    """Return the picture blurred, shaken, misty or flared, but still usable."""
    kind = pick(rng, (0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 4))
    if kind == 0:
        return cv2.GaussianBlur(bgr, (0, 0), rng.uniform(0.7, 2.6))
    if kind == 1:
        level = rng.random() < 0.8
        return cv2.blur(
            bgr, (int(rng.integers(5, 26)), 1) if level else (1, int(rng.integers(3, 9)))
        )
    if kind == 2:
        return _fogged(rng, bgr, rng.uniform(0.25, 0.8))
    if kind == 3:
        return cv2.add(bgr, _as_image(_glow(rng, bgr.shape) * rng.uniform(70, 220)))
    return cv2.resize(cv2.resize(bgr, None, fx=0.5, fy=0.5), bgr.shape[1::-1])


def blind(rng: Generator, bgr: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return the picture with all or a part of it useless, and mark that part in `mask`."""
    kind, shape = rng.integers(12), mask.shape
    if kind >= 7:
        return _partly_blind(rng, bgr, mask)
    rows = is_ground(mask).mean(1)
    upright = rows[: len(rows) // 4].mean() < 0.2 and rows[-len(rows) // 4 :].mean() > 0.4
    mask[:] = Surface.VOID
    if kind <= 1 and upright:
        return np.ascontiguousarray(bgr[::-1])
    if kind == 2:
        small = cv2.resize(bgr, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return cv2.resize(cv2.GaussianBlur(small, (0, 0), log_uniform(rng, 1.6, 9)), shape[::-1])
    if kind == 3:
        return _fogged(rng, bgr, rng.uniform(0.91, 0.99))
    if kind == 5 and not rows[: len(rows) // 3].any():  # The sky, or a ceiling.
        x = rng.integers(shape[1] * 2 // 3)
        return cv2.resize(bgr[: len(rows) // 4, x : x + shape[1] // 3], shape[::-1])
    if kind == 4:  # Something so near that it is a blur.
        side = int(log_uniform(rng, 6, 30))
        y, x = rng.integers((shape[0] // 3, shape[1] - side))
        near = bgr[y : y + side, x : x + side]
        return cv2.resize(near, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return _panel(rng, shape, rng.uniform(0, 0.3))


def noisy(rng: Generator, bgr: np.ndarray) -> np.ndarray:
    """Return the picture with a sensor's noise, and sometimes as a JPEG would keep it."""
    if rng.random() < 0.6:
        y, x = rng.integers(np.subtract(_NOISE.shape[:2], bgr.shape[:2]))
        grain = _NOISE[y : y + len(bgr), x : x + bgr.shape[1]]
        bgr = cv2.addWeighted(bgr, 1, grain, log_uniform(rng, 0.5, 5), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))]
        bgr = np.asarray(cv2.imdecode(cv2.imencode('.jpg', bgr, quality)[1], cv2.IMREAD_COLOR))
    return bgr


def _partly_blind(rng: Generator, bgr: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Cover a band of the picture, as a broken transfer does, or a blob, as a leaf on the lens."""
    rows, columns = mask.shape
    alpha = np.zeros(mask.shape, np.float32)
    if rng.random() < 0.7:
        top, left = int(rows * rng.uniform(0.1, 0.8)), int(columns * rng.uniform(0.2, 0.8))
        bands: list[Any] = [np.s_[top:]] * 3 + [np.s_[:, left:], np.s_[:, :left]]
        alpha[pick(rng, (*bands, np.s_[top : top + rows // 4], np.s_[top:, left:]))] = 1
        cover = _panel(rng, mask.shape, 0)
    else:
        alpha = ((_glow(rng, mask.shape) - 0.6) * log_uniform(rng, 5, 20) + 0.5).clip(0, 1)
        cover = _panel(rng, mask.shape, 0.1)
    mask[alpha > 0.3] = Surface.UNLABELLED
    mask[alpha > 0.9] = Surface.VOID
    return cv2.blendLinear(cover, bgr, alpha, 1 - alpha)


def _panel(rng: Generator, shape: tuple[int, ...], shading: float) -> np.ndarray:
    grey = np.full(3, pick(rng, (0, 128, 255, 255, rng.uniform(5, 250), rng.uniform(5, 250))))
    base = colour(rng, 0.4) if rng.random() < 0.4 else grey * rng.normal(1, 0.02, 3)
    small = shape[0] // 4, shape[1] // 4
    light = 1 + shading * noise(rng, rng.uniform(2, 6), small)
    light += shading * 0.1 * rng.random() ** 2 * noise(rng, 50, small)  # The fibres of paper.
    return cv2.resize(as_bytes(light[..., None] * base), (shape[1], shape[0]))


def _fogged(rng: Generator, bgr: np.ndarray, density: float) -> np.ndarray:
    return cv2.convertScaleAbs(bgr, alpha=1 - density, beta=density * rng.uniform(110, 240))


def _glow(rng: Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Return a float32 bump of height 1, anywhere in the picture."""
    down, across = (
        np.exp(-(((np.linspace(0, 1, size) - rng.random()) / rng.uniform(0.25, 0.8)) ** 2))
        for size in shape[:2]
    )
    return np.outer(down.astype(np.float32), across.astype(np.float32))


def _as_image(grey: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2BGR)
