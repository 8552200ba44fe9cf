"""The windows that stand for a painted mask or a stroke."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from terrain_al.classes import UNKNOWN
from terrain_al.errors import InputError
from terrain_al.images.windows import Box

_PER_REGION = 6
_MOST_REGIONS = 200
_THINNEST = 0.1  # The share of a window that a brush stroke must cover.
_PER_STROKE = 4  # More windows of one stroke give no better a mask, and crowd the gallery.
MAX_STROKE_POINTS = 10_000


def painted_windows(answers: np.ndarray, side: int) -> dict[Box, int]:
    """Return a few well-spread windows of each region of an image of answers, with theirs."""
    windows: dict[Box, int] = {}
    for answer in np.setdiff1d(np.flatnonzero(np.bincount(answers.ravel())), UNKNOWN).tolist():
        painted = answers == answer
        pure = _counts((answers != UNKNOWN) & ~painted, side) == 0
        _, regions, stats, _ = cv2.connectedComponentsWithStats(painted.view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        for region in np.argsort(-areas, kind='stable')[:_MOST_REGIONS]:
            if areas[region] < _THINNEST * side**2:
                break
            inside = _counts(regions == region + 1, side) * pure
            if inside.max() >= _THINNEST * side**2:
                corners = np.argwhere(inside == inside.max())
                wanted = min(-(-areas[region] // side**2), _PER_REGION)
                windows |= {Box(x, y, side, side): answer for y, x in _spread(corners, wanted)}
    return windows


def checked_stroke(points: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """Return a stroke as (n, 2) floats, if all its points lie in a frame of that shape."""
    if not isinstance(points, list | tuple | np.ndarray) or getattr(points, 'ndim', 2) != 2:
        raise InputError('a stroke must be a list of (x, y) points')
    if not 0 < len(points) <= MAX_STROKE_POINTS:
        raise InputError(f'a stroke has 1 to {MAX_STROKE_POINTS:,} points, not {len(points):,}')
    try:
        line = np.array([(x + 0.0, y + 0.0) for x, y in points], float).reshape(len(points), 2)
    except (TypeError, ValueError, OverflowError):
        raise InputError('each point of a stroke must be two numbers, x and y') from None
    height, width = shape[:2]
    if len(outside := line[~((line >= 0) & (line < (width, height))).all(1)]):
        x, y = outside[0]
        raise InputError(f'the point ({x:g}, {y:g}) is outside the {width}x{height} frame')
    return line


def stroke_windows(line: np.ndarray, side: int, shape: tuple[int, ...]) -> list[Box]:
    """Return a few windows spaced evenly along the line through (n, 2) points.

    They keep off its ends, where a finger tends to overshoot.
    """
    along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    count = min(max(round(along[-1] / side), 1), _PER_STROKE)
    stops = (np.arange(count) + 0.5) * along[-1] / count
    xs, ys = (np.interp(stops, along, values) for values in line.T)
    return list(dict.fromkeys(Box.around(x, y, side, shape) for x, y in zip(xs, ys, strict=True)))


def _counts(where: np.ndarray, side: int) -> np.ndarray:
    """Count the true pixels of every window, by its top left corner."""
    sums = cv2.boxFilter(where.view(np.uint8), cv2.CV_32S, (side, side), None, (0, 0), False)
    return sums[: len(sums) - side + 1, : sums.shape[1] - side + 1]


def _spread(corners: np.ndarray, count: int) -> list[list[int]]:
    """Return corners that stand for equal parts of the region, clear of its doubtful edge."""
    parts = [corners]
    while len(parts) < min(count, len(corners)):
        largest = parts.pop(0)
        order = np.argsort(largest[:, np.argmax(np.ptp(largest, axis=0))], kind='stable')
        parts += np.array_split(largest[order], 2)
        parts.sort(key=len, reverse=True)
    return [part[np.argmin(abs(part - part.mean(0)).sum(1))].tolist() for part in parts]
