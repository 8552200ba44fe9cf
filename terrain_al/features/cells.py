"""The descriptor of every window of a frame: colour, a colour histogram and texture.

A frame of any size is brought to one scale and cut into cells, 40 across. All measures are
taken on the logarithm of the pixels, where a shadow, a new exposure or a new white balance adds a
constant: texture does not see it, and colour loses it by comparison with the rest of the frame.
"""

import dataclasses
import functools
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.features.describer import Describer, Examples, FeatureGrid, squares
from terrain_al.images.sizes import as_picture, resize
from terrain_al.images.windows import Box

COLUMNS = 40
LEAST_ROWS = 21  # A wide frame gets more columns, or a near obstacle would span too few cells.
MOST_COLUMNS = 80
CELL = 8  # Pixels, at the working scale.

Grid = tuple[int, int]  # Rows and columns of cells.


class Feature(NamedTuple):
    """One number of the descriptor, and how much a usual spread of it counts in each comparison."""

    spread: float  # Its standard deviation in an ordinary outdoor scene.
    svm: float = 0  # Between a window and a label, in the SVM.
    frame: float = 0  # Between the windows of one frame.
    familiarity: float = 0  # Between a window and the nearest label, to tell if it is unknown.


FEATURES = {
    'light': Feature(0.46, 0.05, 0.10, 0.46),
    'red': Feature(0.08, 0.04, 0.11, 1.36),
    'blue': Feature(0.079, 0.08, 0.28, 1.03),
    'relative light': Feature(0.41, 0.03),
    'relative red': Feature(0.067, 0.02, 0.13),
    'relative blue': Feature(0.066, 0.08, 0.11),
    'light against ahead': Feature(0.34, 0.12, 0.25),
    'light against around': Feature(0.24, 0.16, 0.06),
    'dark bin': Feature(0.28, 0.03, 0.07),
    'green bin': Feature(0.33, 0.02, 0.19),
    'yellow bin': Feature(0.22, 0.03, 0.08),
    'bright bin': Feature(0.27, 0.07, 0.25),
    'red bin': Feature(0.25, 0.03, 0.10),
    'blue bin': Feature(0.24, 0.02, 0.08),
    'fine upright': Feature(0.69, 0.04, 0.19),
    'relative fine energy': Feature(0.62, 0.09, 0.06),
    'upright': Feature(0.75, 0.09, 0.07),
    'energy': Feature(0.72, 0.02, 0.08, 0.58),
    'grain': Feature(0.22, 0.07, 0.04),
    'colour energy': Feature(0.53, 0.02, 0.02, 0.8),
    'context red': Feature(0.057, 0.02, 0.12),
    'context blue': Feature(0.054, 0.08, 0.09),
    'context fine upright': Feature(0.56, 0.03, 0.23),
    'context fine grain': Feature(0.1, 0.16, 0.14),
    'context grain': Feature(0.12, 0.14, 0.04),
    'context coarse grain': Feature(0.17, 0.05, 0.04),
    'context coarse energy': Feature(0.55, 0.10, 0.23),
    'context convergence': Feature(0.041, 0.07, 0.04),
    'context red energy': Feature(0.42, 0.16, 0.15),
    'context blue energy': Feature(0.41, 0.07, 0.06),
    'row': Feature(0.29, 0.24),
    'side': Feature(0.29, 0.09),
}
SPREAD = np.array([feature.spread for feature in FEATURES.values()], np.float32)
COLOUR, RELATIVE_COLOUR, ROW = slice(0, 3), slice(3, 6), list(FEATURES).index('row')

# From log blue, green and red to light, red against green, and blue against yellow.
_OPPONENTS = np.array([[0.114, 0.587, 0.299], [0, -1, 1], [1, -0.5, -0.5]], np.float32)
_BIN_WIDTHS = np.array([0.7, 0.1, 0.15])
_ACROSS = np.array([[1, -2, 1]], np.float32)
_FALLING = np.diag(_ACROSS[0])
_RISING = np.ascontiguousarray(_FALLING[::-1])
_QUIET = 0.004  # Texture below this is the noise of 8-bit pixels.


@dataclasses.dataclass(frozen=True)
class Cells(Describer):
    """The default describer. Its numbers were fitted on the scenes of docs/results.md."""

    features: tuple[Feature, ...] = tuple(FEATURES.values())
    region_cells: float = 2.0  # How far an answer spreads over the like cells around its window.
    region_likeness: float = 0.55

    version = 'cells 2'
    sizes = (len(FEATURES), 2 * len(FEATURES))

    def weights(self, comparison: str) -> np.ndarray:
        """Return each feature's weight in one of the comparisons that `Feature` names."""
        return np.float32([getattr(feature, comparison) for feature in self.features]) / SPREAD

    def side(self, shape: tuple[int, ...]) -> int:
        return -(-shape[1] // COLUMNS)

    def boxes(self, shape: tuple[int, ...]) -> np.ndarray:
        cells, side = grid_shape(shape), self.side(shape)
        down, across = np.indices(cells).reshape(2, -1)
        margin = (side - shape[1] // cells[1]) // 2  # In a wide frame a window exceeds its cell.
        lefts = np.clip(across * shape[1] // cells[1] - margin, 0, shape[1] - side)
        tops = np.clip(down * shape[0] // cells[0] - margin, 0, shape[0] - side)
        return squares(lefts, tops, side)

    def examples(self, picture: np.ndarray, boxes: Sequence[Box]) -> Examples:
        grid = self._describe(picture)
        (rows, columns), cells = grid.planes.shape[1:], grid.descriptors
        places, likeness = np.indices((rows, columns)).reshape(2, -1).T, self.weights('frame')
        own, regions = [], []
        for x, y in (box.centre for box in boxes):
            cell = int(y * rows / len(picture)), int(x * columns / picture.shape[1])
            own.append(grid.planes[:, cell[0], cell[1]])
            apart = np.square((places - cell) / self.region_cells).sum(1) / 2
            unlike = np.square((cells - own[-1]) * likeness / self.region_likeness).sum(1)
            regions.append(np.average(cells, 0, np.exp(-apart - unlike)))
        return Examples(np.array(own), np.array(regions), np.tile(grid.summary, (len(boxes), 1)))

    def contrast(self, grid: FeatureGrid) -> np.ndarray:
        offsets = (grid.planes - smooth(grid.planes, 1.0)) * self.weights('frame')[:, None, None]
        return np.square(offsets).sum(0).ravel()

    def _describe(self, bgr: np.ndarray) -> FeatureGrid:
        planes = describe(as_picture(bgr))
        return FeatureGrid(tuple(FEATURES), planes, summarise(planes))


def grid_shape(shape: tuple[int, ...]) -> Grid:
    """Return the rows and columns of cells in an image of that shape."""
    columns = min(max(round(LEAST_ROWS * shape[1] / shape[0]), COLUMNS), MOST_COLUMNS)
    rows = columns * shape[0] // shape[1]
    return rows if columns == MOST_COLUMNS else max(rows, LEAST_ROWS), columns


def describe(bgr: np.ndarray) -> np.ndarray:
    """Return the float32 (len(FEATURES), rows, columns) descriptors of a frame's cells."""
    rows, columns = grid = grid_shape(bgr.shape)
    full = resize(bgr, columns * CELL, rows * CELL)
    grey, half = cv2.cvtColor(full, cv2.COLOR_BGR2GRAY), _halved(full)
    # The offset keeps noise in the shadows from counting as texture, and follows the exposure.
    offset = 2 + 0.1 * float(_median(grey[len(grey) // 2 :: 4, ::4]))
    logarithm = np.log(np.arange(256, dtype=np.float32) + np.float32(offset))
    pixels = cv2.transform(cv2.LUT(half, logarithm), _OPPONENTS)

    colour = _planes(pixels, grid)
    usual = _median(colour[:, rows // 2 :].reshape(3, -1), axis=1)
    relative = colour - usual[:, None, None]
    light = colour[0]
    ahead = _median(light[rows * 6 // 10 : -(-rows * 9 // 10), columns // 3 : columns * 2 // 3])

    fine = cv2.LUT(grey, logarithm)
    middle = _halved(fine)
    fine_upright, fine_energy, fine_grain = _texture(fine, grid)
    upright, energy, grain = _texture(middle, grid)
    _, coarse_energy, coarse_grain = _texture(_halved(middle), grid)
    colour_energy = _planes(cv2.absdiff(pixels, cv2.blur(pixels, (3, 3))), grid)[1:] + _QUIET / 2
    down, across = _coordinates(grid)
    convergence = across * _balance(_bend(middle, _FALLING, grid), _bend(middle, _RISING, grid))

    local = [
        *colour,
        *relative,
        abs(light - ahead),
        light - smooth(light, 4),
        *_histogram(pixels, usual, grid),
        fine_upright,
        fine_energy - _median(fine_energy[rows // 2 :]),
        upright,
        energy,
        grain,
        np.log(colour_energy.sum(0)),
    ]
    context = [*relative[1:], fine_upright, fine_grain, grain, coarse_grain, coarse_energy]
    context += [convergence, *np.log(colour_energy)]
    return np.array([*local, *smooth(np.array(context), 1.1), down, abs(across)])


def summarise(cells: np.ndarray) -> np.ndarray:
    """Return what a frame's terrain is like as a whole: each feature's mean and deviation."""
    lower = cells[:, cells.shape[1] // 3 :].reshape(len(cells), -1) / SPREAD[:, None]
    return np.concatenate([lower.mean(1), lower.std(1)])


def smooth(cells: np.ndarray, sigma: float) -> np.ndarray:
    """Return the Gaussian mean over nearby cells, for an array (..., rows, columns)."""
    return _gaussian(cells.shape[-2], sigma) @ cells @ _gaussian(cells.shape[-1], sigma).T


def _histogram(pixels: np.ndarray, usual: np.ndarray, grid: Grid) -> list[np.ndarray]:
    """Return each cell's share of pixels in the low and the high bin of each opponent channel.

    A channel has three triangular bins around its usual value; the middle one holds the rest.
    """
    scale = 255 / _BIN_WIDTHS
    steps = cv2.transform(pixels, np.column_stack([np.diag(scale), -usual * scale]))
    # Conversion to uint8 clips to the bin.
    bins = (cv2.addWeighted(steps, sign, steps, 0, 0, dtype=cv2.CV_8U) for sign in (-1, 1))
    return [plane for shares in bins for plane in _planes(shares, grid) * np.float32(1 / 255)]


def _texture(light: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the log energy of upright edges, of all edges, and the balance of upright and level.

    Ground is seen at a slant, which squeezes its texture into level streaks; what stands is not.
    """
    upright, level = _bend(light, _ACROSS, grid), _bend(light, _ACROSS.T, grid)
    return np.log(upright), np.log(upright + level), _balance(upright, level)


def _bend(light: np.ndarray, kernel: np.ndarray, grid: Grid) -> np.ndarray:
    bend = cv2.filter2D(light, -1, kernel)
    return resize(np.abs(bend, out=bend), *grid[::-1]) + _QUIET


def _balance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first - second) / (first + second + 2 * _QUIET)


def _planes(image: np.ndarray, grid: Grid) -> np.ndarray:
    return resize(image, *grid[::-1]).transpose(2, 0, 1)


def _halved(image: np.ndarray) -> np.ndarray:
    return resize(image, image.shape[1] // 2, len(image) // 2)


def _median(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    middle = (values.size if axis is None else values.shape[axis]) // 2
    return np.partition(values, middle, axis).take(middle, axis)


@functools.lru_cache(maxsize=8)
def _coordinates(grid: Grid) -> np.ndarray:
    """Return each cell's row from 0 to 1, and its column from -1 to 1."""
    down, across = np.indices(grid) + 0.5
    return np.array([down / grid[0], 2 * across / grid[1] - 1], np.float32)


@functools.lru_cache(maxsize=32)
def _gaussian(size: int, sigma: float) -> np.ndarray:
    steps = np.subtract.outer(np.arange(size), np.arange(size)) / sigma
    weights = np.exp(-0.5 * steps**2) * (abs(steps) <= 4)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)
