"""The map as a picture from above, with the robot in the middle and facing up."""

import cv2
import numpy as np

from terrain_al.classes import CLASSES, GROUND, OBSTACLE
from terrain_al.geometry.beams import DIRECTIONS
from terrain_al.geometry.local_map import LocalMap, Scan

_DARK, _LINE, _WHITE = (38, 34, 32), (110, 105, 100), (255, 255, 255)
_GROUND = tuple(0.5 * (a + b) for a, b in zip(CLASSES[GROUND].colour, _DARK, strict=True))


def plan(local: LocalMap, scan: Scan, side: int) -> np.ndarray:
    """Return a BGR square: seen ground in blue, the scan in orange, and rings for the range."""
    free = (local.draw(scan) == 0).T[::-1, ::-1]
    cells = np.where(free[..., None], _GROUND, _DARK).astype(np.uint8)
    picture = cv2.resize(cells, (side, side))
    scale, middle, dot = side / 2 / local.grid.half, side // 2, max(side // 200, 1)
    step = 1 if local.grid.half < 6 else 2 if local.grid.half < 12 else 10
    for metres in range(step, int(local.grid.half) + 1, step):
        radius = round(metres * scale)
        cv2.circle(picture, (middle, middle), radius, _LINE, 1, cv2.LINE_AA)
        at, size = (middle + 3, middle + radius - 4), side / 1100
        cv2.putText(
            picture, f'{metres} m', at, cv2.FONT_HERSHEY_SIMPLEX, size, _WHITE, 1, cv2.LINE_AA
        )
    robot = np.array([(0, -5), (3, 3), (-3, 3)], np.int32) * dot + middle
    cv2.fillConvexPoly(picture, robot, _WHITE, cv2.LINE_AA)
    hit = np.isfinite(scan.ranges)
    for end in (scan.ranges[hit] * DIRECTIONS[hit] * scale).tolist():
        centre = round(middle - end.imag), round(middle - end.real)
        cv2.circle(picture, centre, dot, CLASSES[OBSTACLE].colour, -1, cv2.LINE_AA)
    return picture
