"""The height of the ground around a camera, from one depth image.

Each column of the image is a line over the ground. It is followed outwards from the robot for as
long as the robot could drive along it. The heights found on the way go into a table by column and
range. Behind an obstacle or an edge, the table runs on parallel to the neighbouring columns.
"""

import dataclasses
import math

import cv2
import numpy as np

from terrain_al.geometry.robot import Robot

FARTHEST = 8.0  # Metres. Beyond, a stereo camera cannot tell a kerb from its own noise.
_RING = 0.1  # Metres between the table's rows.
_RINGS = np.arange(round(FARTHEST / _RING) + 1, dtype=np.float32)[:, None] * np.float32(_RING)
_STRIDE = 4  # One in this many columns is followed.
_TRACE = np.float32(0.02)
_STRETCH = 0.25  # Metres over which the grade at the start of a column is measured.
_APART = 64  # Added for each column, so that one call of np.interp serves them all.


@dataclasses.dataclass(frozen=True)
class Noise:
    """How far depth may be off, as measured on a RealSense D435. `benchmarks.shape` tries these."""

    height: float = 0.0015  # Metres of height, for each square metre of range.
    range: float = 0.012  # Metres of range, likewise: three deviations.
    medians: float = 7.5  # A point is off the ground if it strays this many times as far as most,
    from_range: float = 1.5  # going by the ground beyond this range,
    worst: float = 0.012  # or by this much in the unit of `height`.
    margin: float = 0.08  # The ground is not trusted this close to the foot of a thing.
    beside: float = 0.02  # Hidden ground may be off by this grade if ground beside it is seen,
    alone: float = 0.05  # and by this if none is.
    grazing: float = 0.05  # Level ground is not made out along a ray that falls by a lesser grade.
    skyline: float = 0.04  # A mask's edge may lie this grade below the brow of a hill.


class Ground:
    """The table. `ranges` and `z` place each pixel, and `ranges` is 0 where there is no depth.

    Ranges are level distances from the camera, which is `above` metres over the robot's wheels.
    """

    def __init__(
        self, ranges: np.ndarray, z: np.ndarray, above: float, robot: Robot, noise: Noise
    ) -> None:
        self._above = above
        walked = np.s_[::-1, _STRIDE // 2 :: _STRIDE]
        ranges, z = np.ascontiguousarray(ranges[walked]), np.ascontiguousarray(z[walked])
        outwards = np.maximum.accumulate(ranges)
        drivable = _drivable(ranges, outwards, z, above, robot, noise)
        self._brows = _brows(outwards, z - above, drivable, noise)
        reach = (outwards * drivable).max(axis=0)
        # A column that alone goes on has only slipped through a hole in the depth.
        reach = np.minimum(reach, cv2.medianBlur(reach[None], 5)[0])
        seen = _RINGS[1:] < reach - noise.margin - noise.range * reach**2 / 2
        steps = np.diff(_sampled(outwards, z, drivable), axis=0)
        # Each unseen step is the mean of the seen ones around it, or else of them all.
        weights = seen.astype(np.float32)
        around, support = (cv2.blur(each, (11, 9)) for each in (steps * weights, weights))
        usual = (steps * weights).sum() / max(weights.sum(), 1)
        steps = np.where(seen, steps, (around + _TRACE * usual) / (support + _TRACE))
        doubt = np.where(support > 0.1, np.float32(noise.beside), np.float32(noise.alone))
        table: np.ndarray = np.zeros((len(_RINGS), len(reach), 2), np.float32)
        table[1:, :, 0], table[1:, :, 1] = steps, doubt * ~seen * np.float32(_RING)
        table = cv2.blur(table.cumsum(axis=0), (3, 1))
        scatter = _scatter(ranges, z - _looked_up(table, ranges, 1, 0)[..., 0], reach, noise)
        least = robot.step + noise.height * _RINGS**2
        table[..., 1] = table[..., 1] + np.maximum(least, robot.step / 2 + scatter * _RINGS**2)
        self._table = table

    def under(self, ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return for each pixel the ground's height, and how far a point on it may stray."""
        heights, tolerances = cv2.split(_looked_up(self._table, ranges, _STRIDE, _STRIDE // 2))
        return heights, tolerances

    def brows(self, width: int) -> np.ndarray:
        """Return for each column the range from which a hill's top hides all beyond it, or inf."""
        return self._brows.take(np.arange(width) // _STRIDE, mode='clip')

    def range_of(self, columns: np.ndarray, rise: np.ndarray) -> np.ndarray:
        """Return the range at which rays meet the ground, given their columns and their grades."""
        heights = self._table[..., 0]
        rings = np.vstack([_RINGS[1:], [[1000]]])
        grades = (np.vstack([heights[1:], heights[-1:]]) - self._above) / rings
        offsets = _APART * np.arange(heights.shape[1])
        # Over a plane, the inverse of the range is linear in the grade. A crest hides what follows.
        known = np.maximum.accumulate(grades.clip(-_APART / 4, _APART / 4)) + offsets
        columns = np.minimum(columns // _STRIDE, len(offsets) - 1)
        wanted = np.clip(rise + offsets[columns], known[0, columns], known[-1, columns])
        return 1 / np.interp(wanted, known.T.ravel(), np.tile(1 / rings[:, 0], len(offsets)))


def _looked_up(table: np.ndarray, ranges: np.ndarray, stride: int, first: int) -> np.ndarray:
    """Return the table's values for an image, of which every `stride`th column is one of its."""
    columns = np.empty_like(ranges)
    columns[:] = (np.arange(ranges.shape[1], dtype=np.float32) - first) / stride
    rings = ranges * np.float32(1 / _RING)
    return cv2.remap(table, columns, rings, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _scatter(ranges: np.ndarray, off: np.ndarray, reach: np.ndarray, noise: Noise) -> float:
    """Return how far points stray from the ground that was reached, per square metre of range.

    A plain or glossy floor makes a stereo camera several times noisier than grass does.
    """
    far = (ranges > noise.from_range) & (ranges < reach)
    errors = abs(off[far]) / ranges[far] ** 2
    usual = np.partition(errors, len(errors) // 2)[len(errors) // 2] if len(errors) else 0
    return min(noise.medians * float(usual), noise.worst)


def _brows(
    outwards: np.ndarray, rise: np.ndarray, drivable: np.ndarray, noise: Noise
) -> np.ndarray:
    """Return where each column nears its skyline, if that is so high that a plateau is hidden."""
    grades = np.where(drivable, rise / np.maximum(outwards, 1e-3), -np.inf)
    top = grades.max(axis=0)
    first = (grades > top - noise.skyline).argmax(axis=0)
    return np.where(top > -noise.grazing, outwards[first, np.arange(len(top))], np.inf)


def _drivable(
    ranges: np.ndarray,
    outwards: np.ndarray,
    z: np.ndarray,
    above: float,
    robot: Robot,
    noise: Noise,
) -> np.ndarray:
    """Tell which points of the columns are ground that the robot can reach from where it stands."""
    valid, grade = ranges > 0, np.float32(math.tan(robot.slope))
    tolerance = robot.step + noise.height * outwards**2
    # How far each point lies above, or below, the steepest way to it from any point before it.
    climbing, falling = (
        np.where(valid, each - grade * outwards, np.float32(0)) for each in (z, -z)
    )
    excess = np.maximum(
        *(each - np.minimum(np.minimum.accumulate(each), 0) for each in (climbing, falling))
    )
    barred = valid & (excess > tolerance)
    barred[2:] |= _jumps_down(ranges, z, above, grade, tolerance[2:])
    barred |= _starts_off_the_ground(ranges, outwards, z, robot)
    # The foot of a slope that proves too steep lies well before the point that proves it.
    return valid & (excess < tolerance / 4) & ~np.logical_or.accumulate(barred)


def _starts_off_the_ground(
    ranges: np.ndarray, outwards: np.ndarray, z: np.ndarray, robot: Robot
) -> np.ndarray:
    """Tell which columns begin on top of a thing, or below a drop, that lies in the blind zone.

    A ramp that begins there would explain the first point's height too, but it goes on sloping.
    """
    columns, valid = np.arange(z.shape[1]), ranges > 0
    first = valid.argmax(axis=0)
    start, height = ranges[first, columns], z[first, columns]
    later = (valid & (outwards > start + _STRETCH)).argmax(axis=0)
    run = np.maximum(outwards[later, columns] - start, _STRETCH)
    ramped = (z[later, columns] - height) / run * start
    return abs(height - np.clip(height, np.minimum(ramped, 0), np.maximum(ramped, 0))) > robot.step


def _jumps_down(
    ranges: np.ndarray, z: np.ndarray, above: float, grade: np.floating, tolerance: np.ndarray
) -> np.ndarray:
    """Tell for all but the first two points whether an edge hides the ground on the way to them.

    From afar a drop looks like a gentle slope. But a slope is seen all along, and a drop is not:
    the ray that should have met the ground just past the last point goes on, and ends far lower.
    """
    index = np.arange(ranges.size, dtype=np.int32).reshape(ranges.shape)
    last = np.maximum.accumulate(np.where(ranges > 0, index, index[0]))[:-2]
    before, level = ranges.take(last), z.take(last)
    expected = ranges[2:] * (above - level) / np.maximum(above - z[2:], 1e-3)
    falls = np.zeros((len(last) + 4, last.shape[1]), np.float32)
    fall = falls[2:-2] = (level - z[2:]) * ((before > 0) & (ranges[2:] > 0))
    # Seen at a grazing angle, a slope falls by much from each row to the next, but again and again.
    once = fall > 2 * np.maximum(falls[:-4], falls[4:])
    return once & (fall > tolerance + grade * np.maximum(expected - before, 0))


def _sampled(outwards: np.ndarray, z: np.ndarray, drivable: np.ndarray) -> np.ndarray:
    """Return the height of each column at each ring, beginning at 0 under the camera."""
    offsets = _APART * np.arange(z.shape[1])
    start = np.zeros((1, len(offsets)), np.float32)
    kept = np.vstack([start == 0, drivable]).T
    along = (np.vstack([start, outwards]) + offsets).T[kept]
    heights = np.interp((_RINGS + offsets).T, along, np.vstack([start, z]).T[kept])
    return heights.T.astype(np.float32)
