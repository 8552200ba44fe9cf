"""Rectangles of a frame: what questions ask about and labels describe."""

import dataclasses
from typing import NamedTuple

import numpy as np


class Box(NamedTuple):
    """A window, in pixels."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, x: float, y: float, side: int, shape: tuple[int, ...]) -> 'Box':
        """Return the square centred on a pixel, moved as needed to lie within `shape`."""
        left = min(max(int(x) - side // 2, 0), shape[1] - side)
        top = min(max(int(y) - side // 2, 0), shape[0] - side)
        return cls(left, top, side, side)

    @property
    def centre(self) -> tuple[float, float]:
        """The x and y of its middle, where a pixel's corner is a whole number."""
        return self.x + self.width / 2, self.y + self.height / 2

    def scaled(self, source: tuple[int, ...], target: tuple[int, ...]) -> 'Box':
        """Return the box that covers this one when the image's shape goes to `target`."""
        left, top = self.x * target[1] // source[1], self.y * target[0] // source[0]
        right = -(-(self.x + self.width) * target[1] // source[1])
        bottom = -(-(self.y + self.height) * target[0] // source[0])
        return Box(left, top, right - left, bottom - top)

    def of(self, image: np.ndarray) -> np.ndarray:
        """Return the view of `image` inside the box."""
        return image[self.y : self.y + self.height, self.x : self.x + self.width]


@dataclasses.dataclass(frozen=True, eq=False)
class Picture:
    """A kept frame and a window of it, in the picture's own pixels."""

    bgr: np.ndarray
    x: int
    y: int
    width: int
    height: int
    camera: str = ''  # Empty on a robot that has one.


def box_sums(integral: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Return the sum inside each of the (n, 4) boxes, from the image's `cv2.integral`."""
    left, top = boxes[:, 0], boxes[:, 1]
    right, bottom = left + boxes[:, 2], top + boxes[:, 3]
    return (
        integral[bottom, right]
        - integral[top, right]
        - integral[bottom, left]
        + integral[top, left]
    )
