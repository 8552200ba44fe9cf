"""The pictures that an operator looks at."""

import dataclasses
from collections.abc import Sequence

import cv2
import numpy as np

from terrain_al.classes import ANSWERS, CLASSES, choice_of
from terrain_al.images.sizes import PICTURE_WIDTH
from terrain_al.images.windows import Box, Picture
from terrain_al.kinds import FIRST_KIND, KIND_COLOURS

_DOUBT = (200, 0, 255)
_ZOOM = 5  # A crop is this many windows wide.
_VISIBLE = 90  # The level to which a darker window is raised,
_MOST_GAIN = 16  # unless that would show only noise.
_COLOURS = [*(each.colour for each in CLASSES[:FIRST_KIND]), *KIND_COLOURS]
_TINTS = np.resize(np.array(_COLOURS, np.uint8), (256, 1, 3))


def overlay(bgr: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return the frame tinted by its mask or kinds. The unknown turns grey, as sky is blue too."""
    if not mask.all():
        bgr = cv2.copyTo(bgr, mask, _grey(bgr))
    tint = cv2.LUT(cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR), _TINTS)
    return cv2.addWeighted(bgr, 0.62, tint, 0.38, 0)


def doubt_view(bgr: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    """Return the frame in dim grey, glowing where the confidence is low."""
    doubt = (1 - np.arange(256) / 255) ** 2
    glow = np.outer(0.8 * doubt, _DOUBT).astype(np.uint8)[:, None]
    tint = cv2.LUT(cv2.cvtColor(confidence, cv2.COLOR_GRAY2BGR), glow)
    return cv2.addWeighted(_grey(bgr), 0.6, tint, 1, 0)


def display_gain(picture: Picture) -> float:
    """Return how much to brighten a picture's shadows for its window to be seen; 1 if it can be."""
    window = Box(picture.x, picture.y, picture.width, picture.height).of(picture.bgr)
    level = min(max(float(window.max(2).mean()), 1), _VISIBLE)
    return min(_VISIBLE * (255 - level) / (level * (255 - _VISIBLE)), _MOST_GAIN)


def brightened(picture: Picture) -> Picture:
    """Return the picture with its `display_gain`, which tapers off so that nothing burns out."""
    gain, levels = display_gain(picture), np.arange(256)
    curve = np.rint(255 * gain * levels / (255 + (gain - 1) * levels)).astype(np.uint8)
    return dataclasses.replace(picture, bgr=cv2.LUT(picture.bgr, curve))


def crop(picture: Picture, size: int) -> np.ndarray:
    """Return the window and its surroundings, `size` pixels square, with the window marked."""
    height, width = picture.bgr.shape[:2]
    side = min(_ZOOM * max(picture.width, picture.height), height, width)
    left = min(max(picture.x + (picture.width - side) // 2, 0), width - side)
    top = min(max(picture.y + (picture.height - side) // 2, 0), height - side)
    part = picture.bgr[top : top + side, left : left + side]
    zoomed = cv2.resize(part, (size, size), interpolation=cv2.INTER_CUBIC)
    _mark(zoomed, picture, size / side, left, top)
    return zoomed


def query_card(picture: Picture, query_id: int, answers: Sequence[str] = ANSWERS) -> np.ndarray:
    """Return a question as one image: its id, its frame with the window marked, and the crop."""
    picture = brightened(picture)
    scale = PICTURE_WIDTH / picture.bgr.shape[1]
    frame = cv2.resize(picture.bgr, (PICTURE_WIDTH, round(picture.bgr.shape[0] * scale)))
    _mark(frame, picture, scale, 0, 0)
    card = np.hstack([frame, crop(picture, len(frame))])
    banner = np.zeros((44, card.shape[1], 3), np.uint8)
    text = f'id {query_id}{f", {picture.camera}" * bool(picture.camera)}: {choice_of(answers)}?'
    font = cv2.FONT_HERSHEY_SIMPLEX
    size = min(0.9, (card.shape[1] - 20) / cv2.getTextSize(text, font, 1, 2)[0][0])
    cv2.putText(banner, text, (10, 31), font, size, (255,) * 3, round(2 * size), cv2.LINE_AA)
    return np.vstack([banner, card])


def _grey(bgr: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def _mark(image: np.ndarray, picture: Picture, scale: float, left: int, top: int) -> None:
    """Draw the window in yellow on black, which shows on any terrain, just outside its pixels."""
    x, y = picture.x - left, picture.y - top
    first = (round(x * scale) - 3, round(y * scale) - 3)
    last = (round((x + picture.width) * scale) + 2, round((y + picture.height) * scale) + 2)
    cv2.rectangle(image, first, last, (0, 0, 0), 4)
    cv2.rectangle(image, first, last, (0, 255, 255), 2)
