"""The windows that stand for a painted mask."""

import cv2
import numpy as np

from terrain_al.classes import DECIDED, UNKNOWN
from terrain_al.images.masks import as_answers
from terrain_al.images.windows import Box

_PER_REGION = 6
_MOST_REGIONS = 200
_THINNEST = 0.1  # The share of a window that a brush stroke must cover.


def painted_windows(mask: np.ndarray, side: int) -> dict[Box, int]:
    """Return a few well-spread windows of each painted region, with their answers."""
    answers = as_answers(mask)
    painted = {answer: answers == answer for answer in DECIDED}
    windows: dict[Box, int] = {}
    for answer in DECIDED:
        pure = _counts((answers != UNKNOWN) & ~painted[answer], side) == 0
        _, regions, stats, _ = cv2.connectedComponentsWithStats(painted[answer].view(np.uint8))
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
