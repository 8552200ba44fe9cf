"""The map as a picture from above, with the robot in the middle and facing up."""

import dataclasses

import cv2
import numpy as np

from terrain_al.classes import CLASSES, GROUND, OBSTACLE
from terrain_al.geometry.beams import DIRECTIONS
from terrain_al.geometry.local_map import LocalMap, Scan

_DARK, _LINE, _WHITE, _BLIND = (38, 34, 32), (110, 105, 100), (255, 255, 255), (0, 230, 255)
_GROUND = tuple(0.5 * (a + b) for a, b in zip(CLASSES[GROUND].colour, _DARK, strict=True))


@dataclasses.dataclass(frozen=True, eq=False)
class Plan:
    """A copy of what the map holds, which any thread may draw. Lengths are in metres."""

    cells: np.ndarray
    half: float
    ranges: np.ndarray
    blind_zone: np.ndarray
    radius: float

    @classmethod
    def of(cls, local: LocalMap, scan: Scan) -> 'Plan':
        """Return the plan of a map's latest scan."""
        return cls(local.draw(scan), local.grid.half, scan.ranges, local.blind_zone(), local.radius)

    def draw(self, side: int) -> np.ndarray:
        """Return a BGR square: seen ground blue, the scan orange, the blind zone's edge yellow."""
        free = (self.cells == 0).T[::-1, ::-1]
        picture = cv2.resize(np.where(free[..., None], _GROUND, _DARK).astype('u1'), (side, side))
        scale, middle, dot = side / 2 / self.half, side // 2, max(side // 200, 1)
        step = 1 if self.half < 6 else 2 if self.half < 12 else 10
        for metres in range(step, int(self.half) + 1, step):
            radius = round(metres * scale)
            cv2.circle(picture, (middle, middle), radius, _LINE, 1, cv2.LINE_AA)
            at, font = (middle + 3, middle + radius - 4), cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(picture, f'{metres} m', at, font, side / 800, _WHITE, 1, cv2.LINE_AA)
        cv2.circle(picture, (middle, middle), round(self.radius * scale), _WHITE, 1, cv2.LINE_AA)
        robot = np.array([(0, -5), (3, 3), (-3, 3)], np.int32) * dot + middle
        cv2.fillConvexPoly(picture, robot, _WHITE, cv2.LINE_AA)
        for ranges, size, colour in (
            (self.blind_zone, 1, _BLIND),
            (self.ranges, dot, CLASSES[OBSTACLE].colour),
        ):
            hit = ranges < self.half
            for end in (ranges[hit] * DIRECTIONS[hit] * scale).tolist():
                centre = round(middle - end.imag), round(middle - end.real)
                cv2.circle(picture, centre, size, colour, -1, cv2.LINE_AA)
        return picture
