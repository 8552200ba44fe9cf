"""Frames that show no terrain, whatever a classifier would make of them."""

import cv2
import numpy as np

_GLANCE = (64, 48)
_PATCHES = (16, 12)


def _glance(bgr: np.ndarray) -> np.ndarray:
    return cv2.resize(bgr, _GLANCE, interpolation=cv2.INTER_NEAREST)


def is_grey(bgr: np.ndarray) -> bool:
    """Tell whether the frame has no colour at all, as from a mono camera or one in night mode."""
    blue, green, red = cv2.split(_glance(bgr))
    return max(cv2.norm(blue, green, cv2.NORM_INF), cv2.norm(red, green, cv2.NORM_INF)) <= 1


def find_fault(bgr: np.ndarray, *, colour: bool) -> str:
    """Return why the frame cannot be trusted, or ''. `colour` says that labels were in colour."""
    # Averaging leaves what the scene shows, without the noise of a sensor at full gain.
    patches = cv2.resize(_glance(bgr), _PATCHES, interpolation=cv2.INTER_AREA)
    levels = np.sort(cv2.cvtColor(patches, cv2.COLOR_BGR2GRAY), axis=None)
    if levels[-2] < 12:
        return 'the frame is black: uncover the lens or raise the exposure'
    if levels[len(levels) // 10] > 245:
        return 'the frame is blown out: lower the exposure'
    if levels[-2] - levels[1] < 6:
        return 'the frame is blank: uncover or clean the lens'
    if colour and is_grey(bgr):
        return 'the frame is grey but the labels are in colour: set the camera to colour'
    return ''


def clipped(bgr: np.ndarray) -> np.ndarray:
    """Tell which pixels lie in a pure white or black patch too large to be a glint or a shadow."""
    pure = cv2.inRange(bgr, (253,) * 3, (255,) * 3) | cv2.inRange(bgr, (0,) * 3, (1,) * 3)
    if cv2.countNonZero(pure):
        side = len(bgr) // 6 | 1
        pure = cv2.morphologyEx(pure, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    return pure > 0
