"""Which ground around the robot has been seen."""

import math

import cv2
import numpy as np

from terrain_al.geometry.beams import ANGLE_STEP, BEAMS, DIRECTIONS, beam_of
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
        self._lasting = np.uint8(lasting)
        self._middle, self._pose = (0, 0), Pose()
        self._turn = 0  # The robot's heading, in beams.

    def clear(self) -> None:
        """Forget all that was seen."""
        self._seen[:] = 0

    def fade(self) -> None:
        """Forget what was not seen lately, as there is no telling where it now lies."""
        self._seen -= self._seen > 0

    def move(self, pose: Pose) -> None:
        """Scroll by whole cells, so that the robot is within half a cell of the middle."""
        middle = round(pose.x / self.resolution), round(pose.y / self.resolution)
        if middle != self._middle:
            shift = np.column_stack([np.eye(2), np.subtract(self._middle, middle, dtype=float)])
            self._seen = cv2.warpAffine(
                self._seen, shift, self._seen.shape, flags=cv2.INTER_NEAREST
            )
        self._middle, self._pose = middle, pose
        self._turn = round(pose.heading / ANGLE_STEP) % BEAMS

    def see(self, start: np.ndarray, end: np.ndarray, within: np.ndarray | None = None) -> None:
        """Note the ground seen on each beam: from `start` to `end` metres, and all `within`."""

        def by_cell(ranges: np.ndarray) -> np.ndarray:
            return _rolled(ranges, self._turn).take(self._beam)

        seen = (self._range >= by_cell(start)) & (self._range < by_cell(end))
        if within is not None:
            seen |= self._range < by_cell(within)
        np.maximum(self._seen, seen.view(np.uint8) * self._lasting, out=self._seen)

    def seen_to(self, *starts: float) -> list[np.ndarray]:
        """Return, for each start, how far from there each beam runs over ground that was seen."""
        unseen = self._seen.take(self._along) == 0
        unseen[:, -1] = True
        steps = (min(math.ceil(start / self.resolution), unseen.shape[1] - 1) for start in starts)
        cells = (_rolled(step + unseen[:, step:].argmax(axis=1), -self._turn) for step in steps)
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
        at = marks[np.maximum(abs(marks.real), abs(marks.imag)) < 0.999 * self.half]
        at = at / self.resolution + (1 + 1j) * (side / 2)
        cells[at.imag.astype(int), at.real.astype(int)] = OCCUPIED
        return cells


def _rolled(beams: np.ndarray, turn: int) -> np.ndarray:
    return np.concatenate([beams[-turn:], beams[:-turn]])  # np.roll takes ten times as long.
