"""Which ground around the robot has been seen."""

import cmath
import math

import cv2
import numpy as np

from terrain_al.geometry.beams import ANGLE_STEP, BEAMS, DIRECTIONS, beam_of, rolled
from terrain_al.geometry.pose import Pose

OCCUPIED, UNSEEN = 100, -1  # Free is 0.
_FINEST = 0.05  # Metres.
_MOST_CELLS = 100  # From the origin to `range_max`. Any more would show gaps between the beams.


class Grid:
    """A square of cells that keeps the odometry's axes, and scrolls to stay around the robot.

    It reaches `half` metres each way. Turning the robot only changes which beam a cell lies on.
    """

    def __init__(self, range_max: float, lasting: int) -> None:
        self.resolution = _FINEST * math.ceil(range_max / _MOST_CELLS / _FINEST)
        cells = math.floor(range_max / self.resolution) + 1
        self.half = cells * self.resolution
        offsets = (np.arange(-cells, cells) + 0.5) * self.resolution
        points = offsets + 1j * offsets[:, None]
        self._range, self._beam = abs(points).astype(np.float32), beam_of(points)
        along = DIRECTIONS[:, None] * (0.999 * np.arange(cells + 1))
        row, column = (np.floor(part).astype(np.intp) + cells for part in (along.imag, along.real))
        self._along = row * len(offsets) + column  # The cells of each beam, outwards.
        self._seen: np.ndarray = np.zeros(points.shape, np.uint8)  # For how many more fades.
        self._kinds: np.ndarray | None = None  # The id of each cell's kind, once any is painted.
        self._lasting = np.uint8(lasting)
        self._middle, self._pose = (0, 0), Pose()
        self.turn = 0  # The robot's heading, in beams.

    def clear(self) -> None:
        """Forget all that was seen."""
        self._seen[:], self._kinds = 0, None

    def fade(self) -> None:
        """Forget what was not seen lately, as there is no telling where it now lies."""
        self._seen -= self._seen > 0

    def move(self, pose: Pose) -> None:
        """Scroll by whole cells, so that the robot is within half a cell of the middle."""
        middle = round(pose.x / self.resolution), round(pose.y / self.resolution)
        if middle != self._middle:
            shift = np.column_stack([np.eye(2), np.subtract(self._middle, middle, dtype=float)])
            self._seen = _warped(self._seen, shift, len(self._seen))
            if self._kinds is not None:
                self._kinds = _warped(self._kinds, shift, len(self._seen))
        self._middle, self._pose = middle, pose
        self.turn = round(pose.heading / ANGLE_STEP) % BEAMS

    def see(self, start: np.ndarray, end: np.ndarray, within: np.ndarray | None = None) -> None:
        """Note the ground seen on each beam: from `start` to `end` metres, and all `within`."""

        def by_cell(ranges: np.ndarray) -> np.ndarray:
            return rolled(ranges, self.turn).take(self._beam)

        seen = (self._range >= by_cell(start)) & (self._range < by_cell(end))
        if within is not None:
            seen |= self._range < by_cell(within)
        np.maximum(self._seen, seen.view(np.uint8) * self._lasting, out=self._seen)

    def paint(self, kinds: np.ndarray, to_image: np.ndarray, end: np.ndarray) -> None:
        """Note the kinds of the ground that an image shows, as far as `end` on each beam.

        `to_image` is the homography from the base frame's ground to its pixels. 0 is no ground.
        """
        side, pose = len(self._seen), self._pose
        first = (np.add(self._middle, 0.5) * self.resolution - self.half) - (pose.x, pose.y)
        cos, sin = math.cos(pose.heading), math.sin(pose.heading)
        offsets = np.column_stack([self.resolution * np.eye(2), first])
        to_image = to_image @ np.vstack([[[cos, sin], [-sin, cos]] @ offsets, [0, 0, 1]])
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        found = cv2.warpPerspective(kinds, to_image, (side, side), flags=flags)
        found *= self._range < rolled(end, self.turn).take(self._beam)
        self._kinds = cv2.copyTo(found, found, found * 0 if self._kinds is None else self._kinds)

    def costs(self, marks: np.ndarray, by_id: np.ndarray) -> tuple[np.ndarray, complex]:
        """Return int8 cells along the odometry's axes, and the place of their corner there.

        The corner moves a metre at a time, as Nav2 starts its layer afresh whenever it does.
        """
        side, step = len(self._seen), max(round(1 / self.resolution), 1)
        kinds = self._seen * 0 if self._kinds is None else self._kinds
        known = np.where(self._seen, by_id[kinds], np.int8(UNSEEN))
        (x, left), (y, top) = (divmod(middle - side // 2, step) for middle in self._middle)
        cells = np.full((side + step, side + step), UNSEEN, np.int8)
        cells[top : top + side, left : left + side] = known
        corner, pose = complex(x, y) * step * self.resolution, self._pose
        at = marks * cmath.rect(1, pose.heading) + complex(pose.x, pose.y) - corner
        _occupy(cells, at / self.resolution)
        return cells, corner

    def seen_to(self, *starts: float) -> list[np.ndarray]:
        """Return, for each start, how far from there each beam runs over ground that was seen."""
        unseen = self._seen.take(self._along) == 0
        unseen[:, -1] = True
        steps = (min(math.ceil(start / self.resolution), unseen.shape[1] - 1) for start in starts)
        cells = (rolled(step + unseen[:, step:].argmax(axis=1), -self.turn) for step in steps)
        return [((each - 0.5) * self.resolution).astype(np.float32) for each in cells]

    def draw(self, marks: np.ndarray, *, seen: bool = True) -> np.ndarray:
        """Return int8 cells in the base frame, in rows of y and columns of x from `-half` metres.

        They are occupied at the `marks`, and otherwise free where ground was `seen`.
        """
        side, pose = len(self._seen), self._pose
        turn = complex(math.cos(pose.heading), math.sin(pose.heading))
        robot = complex(pose.x, pose.y) / self.resolution - complex(*self._middle)
        corner = robot + (1 + 1j) * (1 - turn) * (side - 1) / 2
        to_kept = np.array(
            [[turn.real, -turn.imag, corner.real], [turn.imag, turn.real, corner.imag]]
        )
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        free = cv2.warpAffine(self._seen, to_kept, (side, side), flags=flags) > (0 if seen else 255)
        cells = free.view(np.int8) + np.int8(UNSEEN)
        _occupy(cells, marks / self.resolution + (1 + 1j) * (side / 2))
        return cells


def _occupy(cells: np.ndarray, at: np.ndarray) -> None:
    at = at[(np.minimum(at.real, at.imag) >= 0) & (np.maximum(at.real, at.imag) < len(cells))]
    cells[at.imag.astype(int), at.real.astype(int)] = OCCUPIED


def _warped(cells: np.ndarray, shift: np.ndarray, side: int) -> np.ndarray:
    return cv2.warpAffine(cells, shift, (side, side), flags=cv2.INTER_NEAREST)
