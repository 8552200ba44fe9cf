"""Depth images and point clouds, brought to one small grid of rays."""

import dataclasses
import functools
import math

import cv2
import numpy as np

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.images.body import body_mask

# At most. The rows give the range of an edge, and the columns only its bearing.
COLUMNS, ROWS = 160, 240
_LEAST_PIXELS = 50
_ALIKE = 0.08  # The share by which the depths of two pixels side by side may differ.
_SKEW = 0.03  # How much the shapes of a depth image and its colour image may differ.
_FARTHEST = 30.0  # Metres. Drivers write their largest number where they have no reading.
WAY_TO_REGISTER = (
    "use the driver's depth that is aligned to the colour image, or give its cloud as points"
)


class DepthGrid:
    """The pixels that are read of a lens's depth images, whose `shape` is (rows, columns)."""

    def __init__(self, lens: Lens, shape: tuple[int, ...], body: str = '') -> None:
        height, width = shape
        stretch = width * lens.height / (height * lens.width)
        if shape != (ROWS, COLUMNS) and abs(stretch - 1) > _SKEW:
            raise InputError(
                f'a {width}x{height} depth image cannot be registered to a '
                f'{lens.width}x{lens.height} frame: {WAY_TO_REGISTER}'
            )
        down, across = math.ceil(height / ROWS), math.ceil(width / COLUMNS)
        self._read = np.s_[down // 2 :: down, across // 2 :: across]
        rows, columns = len(range(down // 2, height, down)), len(range(across // 2, width, across))
        x, y = width / lens.width, height / lens.height
        self.lens = dataclasses.replace(
            lens,
            width=columns,
            height=rows,
            fx=lens.fx * x / across,
            fy=lens.fy * y / down,
            cx=((lens.cx + 0.5) * x - 0.5 - across // 2) / across,
            cy=((lens.cy + 0.5) * y - 0.5 - down // 2) / down,
        )
        rays = self.lens.rays()
        self._used = ~(np.isnan(rays[..., 0]) | body_mask(body, (rows, columns)))
        self.rays = np.where(self._used[..., None], rays / rays[..., 2:], np.float32([0, 0, 1]))

    def read(self, depth: np.ndarray) -> np.ndarray:
        """Return the grid's metres along the optical axis, with 0 where there is no reading."""
        depth = depth[self._read].astype(np.float32)
        valid = ((depth > 0) & (depth < _FARTHEST) & self._used).view(np.uint8)
        depth = cv2.copyTo(depth, valid)
        if cv2.countNonZero(valid) < _LEAST_PIXELS:
            raise InputError(
                f'the depth has no readings within {_FARTHEST:g} m in the view, only zeros, NaN or '
                'larger numbers: uncover the sensor, and check its driver and its units'
            )
        # The median removes false matches, but beside a hole it would spread them.
        whole = cv2.erode(valid, np.ones((3, 3), np.uint8))
        depth = cv2.copyTo(cv2.medianBlur(depth, 3), whole, depth)
        # There they show by matching none of their neighbours.
        limit, matched = _ALIKE * depth, np.zeros(depth.shape, bool)
        for one, other in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
            alike = abs(depth[one] - depth[other]) < limit[one]
            matched[one] |= alike
            matched[other] |= alike
        return depth * matched

    def image_of(self, points: np.ndarray) -> np.ndarray:
        """Return (n, 3) points of the optical frame as the grid's depth image."""
        points = points[np.isfinite(points.sum(axis=1)) & (points[:, 2] > 0.05)]
        points = points[np.argsort(-points[:, 2])]  # The nearest are written last.
        lens, depth = self.lens, np.zeros(self._used.shape, np.float32)
        u, v = np.rint(lens.pixels(points)).clip(-1, 1e4).astype(np.intp).T
        inside = np.flatnonzero((u >= 0) & (u < lens.width) & (v >= 0) & (v < lens.height))
        u, v, points = u[inside], v[inside], points[inside]
        # Far outside the view, a distortion's polynomial folds points back into the picture.
        true = abs(self.rays[v, u, :2] - points[:, :2] / points[:, 2:]).sum(axis=1) < 4 / lens.fx
        u, v, z = u[true], v[true], points[true, 2]
        depth[v, np.minimum(u + 1, lens.width - 1)] = z  # A sparse cloud's lines would have gaps.
        depth[v, u] = z
        return depth


@dataclasses.dataclass(eq=False)
class Rays:
    """A grid's rays from one mount. For each metre of depth they run `level` out, and `up`."""

    grid: DepthGrid
    mount: Mount

    def __post_init__(self) -> None:
        x, y, self.up = cv2.split(cv2.transform(self.grid.rays, self.mount.rotation))
        self.level = np.maximum(cv2.magnitude(x, y), np.float32(1e-3))
        self._headings = ((x + 1j * y) / self.level).astype(np.complex64)
        self.column = 1 / self.grid.lens.fx  # Radians.

    @functools.cached_property
    def top(self) -> float:
        """The grade of the upper edge of the view."""
        return float((self.up / self.level).max(axis=0).mean())

    def place(self, pixels: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        """Return x + iy in the base frame of pixels, by flat index, at ranges from the camera."""
        return self._headings.take(pixels) * ranges + np.complex64(self.mount.x + 1j * self.mount.y)
