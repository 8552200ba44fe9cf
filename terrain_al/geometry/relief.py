"""What depth says of each part of a frame: level ground, a standing thing, or a fall."""

import functools
import math
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.geometry.beams import ANGLE_STEP, BEAMS, CONTACT, as_beam, beam_of, nearest, widened
from terrain_al.geometry.depth import Rays
from terrain_al.geometry.ground import FARTHEST, Ground, Noise
from terrain_al.geometry.robot import Robot
from terrain_al.images.sizes import resize_mask

_HEADROOM = 0.1  # Metres. Whatever `robot.height` says, the camera itself must pass.
_SMOOTHED = 4  # Beams to either side, over which a range's noise is averaged.
_FOOT = np.ones((9, 5), np.uint8)  # Pixels over which a verdict spreads to a thing's foot,
_GAP = np.ones((11, 1), np.uint8)  # and over a gap in the depth, as between a lidar's beams.
_NOTCH, _DEEPEST_NOTCH = np.ones((1, 7), np.uint8), 0.3  # Beams, and metres.


class Ends(NamedTuple):
    """Where the shape ends each of the scan's beams, in metres, or inf."""

    ranges: np.ndarray
    hidden: np.ndarray  # Where the ground falls out of sight, too far off to call it a drop.
    overhead: np.ndarray  # Within this range, what ends the beam will pass above the view.
    brows: np.ndarray  # From here on lies a hilltop, over which even level ground is hidden.


class Relief:
    """The verdicts on one depth image, at the size of its `rays`.

    Wherever a method takes `looks`, that is the frame's mask by appearance alone.
    """

    def __init__(self, rays: Rays, depth: np.ndarray, robot: Robot, noise: Noise) -> None:
        self.mount, self._rays, self._robot, self._noise = rays.mount, rays, robot, noise
        self._ranges, self._z = depth * rays.level, depth * rays.up + np.float32(rays.mount.height)
        self._valid, near = self._ranges > 0, self._ranges < FARTHEST
        self._ground = Ground(self._ranges * near, self._z, rays.mount.height, robot, noise)
        self._floor, self._tolerance = self._ground.under(self._ranges)
        self._height = (self._z - self._floor) * self._valid
        self._raised = _beyond(self._height, self._tolerance) & near
        # Of a point beyond the table, only that it lies far below the ground here is certain.
        self._tolerance += np.maximum(self._ranges - FARTHEST, 0) * np.float32(noise.alone)
        self._sunk = _beyond(-self._height, self._tolerance)

    @functools.cached_property
    def verdict(self) -> np.ndarray:
        """A mask by shape alone. It is unknown where depth is missing, or leaves room for doubt."""
        barred = self._barred(self._raised & (self._height > self._robot.grass))
        sure = self._valid & (self._tolerance < 2 * self._robot.step + 0.02)
        # A bump too low to block may still be a thing, so it is not vouched for as ground.
        bumps = _beyond(abs(self._height), 0.6 * self._robot.step) & self._valid
        level = self._bridged(sure & (abs(self._height) < self._robot.step)) & (
            cv2.dilate(bumps.view(np.uint8), _FOOT) == 0
        )
        return np.where(barred, np.uint8(OBSTACLE), np.where(level, GROUND, UNKNOWN).astype('u1'))

    def level(self, shape: tuple[int, ...]) -> np.ndarray:
        """Return for each cell of a grid the share around it that depth puts on the ground."""
        level = self._valid & (self._ranges < FARTHEST) & (abs(self._height) < self._robot.step)
        return cv2.blur(resize_mask(level.view(np.uint8), shape).astype(np.float32), (3, 3))

    def guard(self, looks: np.ndarray) -> np.ndarray:
        """Return an image of the size of `looks` that is 255 where the shape rules out ground."""
        barred = self._barred(self._standing(looks)) * np.uint8(255)
        return resize_mask(cv2.dilate(barred, np.ones((3, 3), np.uint8)), looks.shape)

    def cloud(self, looks: np.ndarray, ends: np.ndarray, reach: float) -> np.ndarray:
        """Return the (n, 3) points in the base frame of what blocks, and of the edges of drops.

        Points before the `ends` of the scan's beams are left out, as the map does not believe them.
        """
        pixels = np.flatnonzero(self._blocking(looks))
        edge, ranges = self._edges
        edge, ranges = (each[ranges < self._robot.drop_range] for each in (edge, ranges))
        at = self._rays.place(np.append(pixels, edge), np.append(self._ranges.take(pixels), ranges))
        heights = np.append(self._z.take(pixels), self._floor.take(edge))
        kept = (abs(at) < reach) & (abs(at) > ends[beam_of(at)] - CONTACT)
        return np.column_stack([at.real, at.imag, heights])[kept].astype(np.float32)

    def ends(self, looks: np.ndarray) -> Ends:
        """Return where the shape ends each beam."""
        pixels = np.flatnonzero(self._blocking(looks))
        point, beams, ranges = self._on_beams(pixels, self._ranges.take(pixels))
        # The nearest point of a thing is the one with the most noise, so take the mean of its face.
        least = nearest(beams, ranges)
        face = ranges < (least + self._noise.range * least**2 + 0.01)[beams]
        point, beams, ranges = point[face], beams[face], ranges[face]
        counts = np.bincount(beams, minlength=BEAMS)
        means = np.bincount(beams, ranges, BEAMS) / np.maximum(counts, 1)
        standing = self._smoothed(np.where(counts, means, np.inf).astype(np.float32))
        lowest = nearest(beams, self._z.take(pixels[point])) - self.mount.height
        overhead = np.where(counts, lowest, 0) / max(self._rays.top, 1e-3) * (self._rays.top > 0)
        overhead = (1.2 * overhead + math.hypot(self.mount.x, self.mount.y)) * (overhead > 0)
        edges = nearest(*self._on_beams(*self._edges)[1:])
        # A hole in the depth just before an edge makes a narrow notch in it.
        even = cv2.morphologyEx(edges[None], cv2.MORPH_CLOSE, _NOTCH)[0]
        edges = self._smoothed(
            np.where(even < np.minimum(edges + _DEEPEST_NOTCH, 1e3), even, edges)
        )
        drops = np.where(edges < self._robot.drop_range, edges, np.float32(np.inf))
        ends = np.minimum(standing, drops)
        return Ends(ends, edges, overhead * (standing < drops), self._brows())

    def slants(self, across: np.ndarray, rays: np.ndarray) -> np.ndarray:
        """Return how far unit rays run to the ground, given as x, y and z in the base frame.

        `across` is where each lies in the frame, from 0 at its left to 1 at its right.
        """
        level = np.maximum(np.hypot(rays[0], rays[1]), 1e-3)
        columns = (across * self._ranges.shape[1]).astype(np.intp)
        return (self._ground.range_of(columns, rays[2] / level) / level).astype(np.float32)

    def _standing(self, looks: np.ndarray) -> np.ndarray:
        if not self._robot.grass:
            return self._raised
        soft = resize_mask(looks, self._raised.shape) == GROUND
        return self._raised & ~(soft & (self._height <= self._robot.grass))

    def _blocking(self, looks: np.ndarray) -> np.ndarray:
        clearance = max(self._robot.height, self.mount.height + _HEADROOM)
        return self._standing(looks) & (self._height < clearance)

    def _barred(self, standing: np.ndarray) -> np.ndarray:
        """Add the falls, the gaps, and the foot of each thing, which alone is lower than a step."""
        barred = standing | self._sunk
        foot = cv2.dilate(barred.view(np.uint8), _FOOT).view(bool)
        foot &= ~self._raised & (abs(self._height) > 0.2 * self._tolerance)
        return self._bridged(barred | foot)

    def _bridged(self, where: np.ndarray) -> np.ndarray:
        closed = cv2.morphologyEx(where.view(np.uint8), cv2.MORPH_CLOSE, _GAP).view(bool)
        return where | (closed & ~self._valid)

    @functools.cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray]:
        """For each column that has a fall, the last pixel of ground before it, and its range."""
        height, width = self._sunk.shape
        columns = np.flatnonzero(self._sunk.any(axis=0))
        first = height - 1 - self._sunk[::-1, columns].argmax(axis=0)
        before = abs(self._height[:, columns]) < self._tolerance[:, columns] / 2
        before &= self._valid[:, columns] & (np.arange(height)[:, None] > first)
        before[-1] = True  # Or else the edge lies in the blind zone.
        pixels = before.argmax(axis=0) * width + columns
        # Where a ray meets the table is far less noisy than its own depth.
        rays, beyond = self._rays, np.maximum(pixels - width, columns)
        grades = (rays.up.take([pixels, beyond]) / rays.level.take([pixels, beyond])).mean(axis=0)
        return pixels, self._ground.range_of(columns, grades).astype(np.float32)

    def _brows(self) -> np.ndarray:
        width = self._ranges.shape[1]
        ranges = self._ground.brows(width)
        columns = np.flatnonzero(ranges < np.inf)
        pixels = abs(self._rays.up[:, columns]).argmin(axis=0) * width + columns
        found = nearest(*self._on_beams(pixels, ranges[columns])[1:])
        return cv2.erode(found[None], _NOTCH)[0]

    def _on_beams(self, pixels: np.ndarray, ranges: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the index, the beam and the range of each point, for each beam that it covers."""
        at = self._rays.place(pixels, ranges)
        away = np.maximum(abs(at), CONTACT)
        half = np.minimum(ranges / away * (0.3 * self._rays.column / ANGLE_STEP), 10)
        point, beams = widened(as_beam(at.real, at.imag), half)
        return point, beams % BEAMS, away[point]

    def _smoothed(self, ranges: np.ndarray) -> np.ndarray:
        """Return each range as the mean of those beside it that may be of the same surface."""
        beams = np.flatnonzero(ranges < np.inf)
        own = ranges[beams]
        beside = ranges.take(beams + np.arange(-_SMOOTHED, _SMOOTHED + 1)[:, None], mode='wrap')
        same = abs(beside - own) <= self._noise.range * own**2
        ranges[beams] = np.where(same, beside, 0).sum(axis=0) / same.sum(axis=0)
        return ranges


def _beyond(height: np.ndarray, limit: np.ndarray | float) -> np.ndarray:
    """Tell where a height is over the limit, but for specks. A line one pixel wide is no speck."""
    nearly = (height > 0.6 * limit).view(np.uint8)
    counts = cv2.boxFilter(nearly, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return (height > limit) & (counts >= 3)
