"""Window descriptors."""

import cv2
import numpy as np

from terrain_al.vision.frames import resize

_LOG = np.log(np.arange(256, dtype=np.float32) + 8)


def describe(bgr: np.ndarray) -> np.ndarray:
    """Return the (rows, columns, d) descriptors of a frame."""
    rows = round(40 * bgr.shape[0] / bgr.shape[1])
    blue, green, red = cv2.split(cv2.LUT(resize(bgr, 320, 8 * rows), _LOG))
    light = (blue + green + red) / 3
    planes = [resize(plane, 40, rows) for plane in (red - green, blue - green, light)]
    for _ in range(3):
        for dx in (0, 1):
            gradient = abs(cv2.Sobel(light, -1, dx, 1 - dx))
            planes.append(np.log(resize(gradient, 40, rows) + 0.02))
        light = cv2.pyrDown(light)
    cells = cv2.merge(planes)
    return np.dstack([cells, cv2.GaussianBlur(cells, (0, 0), 1.5)])
