"""The two ways from pixels to a model: the default, and the paper's."""

import abc
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.learning.distances import far_apart, gaussian
from terrain_al.learning.svm import fit_svm
from terrain_al.session.config import Config
from terrain_al.vision import descriptor, histogram
from terrain_al.vision.descriptor import FRAME_SCALE, SVM_SCALE
from terrain_al.vision.familiarity import Familiarity
from terrain_al.vision.frames import resize
from terrain_al.vision.model import Model
from terrain_al.vision.segmenter import Segmenter, frame_kernel
from terrain_al.vision.windows import Box

MOST_CENTRES = 96  # Bounds the time of a mask, however many labels there are.
PROJECTED = 8  # Dimensions that a projection keeps.
REGION_CELLS = 2.0  # How far an answer spreads over the like cells around its window.
REGION_LIKENESS = 0.55
JURY = 20  # Fewer labels than this cannot overrule one of their number.
DOUBTED = -0.3  # The leave-one-out margin below which an answer counts less.
DISCOUNT = 1.0  # What is then added to the inverse of its penalty.


class Examples(NamedTuple):
    """What n windows contribute to learning."""

    descriptors: np.ndarray  # (n, d)
    regions: np.ndarray  # (n, d): the mean descriptor of the patch that each window belongs to.
    summaries: np.ndarray  # (n, s): of each window's frame.


class Recipe(abc.ABC):
    """Describes windows, and trains on them."""

    version: str  # Changes whenever `example` does, so that stored ones are computed again.
    scale: np.ndarray  # (d,): the weight of each feature.

    def __init__(self, config: Config) -> None:
        self.config = config

    @abc.abstractmethod
    def side(self, shape: tuple[int, ...]) -> int:
        """Return the side of a window in a picture of that shape."""

    @abc.abstractmethod
    def grid(self, shape: tuple[int, ...]) -> np.ndarray:
        """Return the (n, 4) boxes that tile a picture."""

    @abc.abstractmethod
    def sample(self, bgr: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return, for some of `grid`, the descriptors, their contrast and the frame summary."""

    @abc.abstractmethod
    def example(self, bgr: np.ndarray, box: Box) -> np.ndarray:
        """Return one window's `Examples`, end to end in one float32 vector."""

    @abc.abstractmethod
    def train(
        self, labels: Examples, signs: np.ndarray, asked: np.ndarray, colour: bool
    ) -> tuple[Model, np.ndarray]:
        """Return the model, and each label's leave-one-out margin.

        `signs` are 1 for ground. `asked` is false where the operator chose the window.
        """

    def unpack(self, examples: np.ndarray) -> Examples:
        """Return the parts of stacked `example` vectors."""
        return Examples(*np.split(examples, [len(self.scale), 2 * len(self.scale)], axis=1))

    def _projection(self, descriptors: np.ndarray, signs: np.ndarray) -> np.ndarray:
        if self.config.projection == 'none':
            return np.diag(self.scale)
        from terrain_al.learning.lsbfe import BFE, LSBFE  # These bring in scikit-learn.

        method = {'lsbfe': LSBFE, 'bfe': BFE}[self.config.projection]
        fitted = method(n_components=min(PROJECTED, len(signs) - 1))
        fitted.fit(descriptors * self.scale, signs)
        return (fitted.components_ * self.scale).T.astype(np.float32)


class DefaultRecipe(Recipe):
    """Colour, histogram and texture at one internal scale, and a Gaussian SVM."""

    version = 'cells 1'
    scale = SVM_SCALE

    def side(self, shape: tuple[int, ...]) -> int:
        return -(-shape[1] // descriptor.COLUMNS)

    def grid(self, shape: tuple[int, ...]) -> np.ndarray:
        cells, side = descriptor.grid_shape(shape), self.side(shape)
        down, across = np.indices(cells).reshape(2, -1)
        margin = (side - shape[1] // cells[1]) // 2  # In a wide frame a window exceeds its cell.
        lefts = np.clip(across * shape[1] // cells[1] - margin, 0, shape[1] - side)
        tops = np.clip(down * shape[0] // cells[0] - margin, 0, shape[0] - side)
        return _squares(lefts, tops, side)

    def sample(self, bgr: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, ...]:
        planes = descriptor.describe(bgr)
        # A cell unlike its neighbours tends to straddle two things, and cannot be answered.
        offsets = (planes - descriptor.smooth(planes, 1.0)) * FRAME_SCALE[:, None, None]
        contrast = np.square(offsets).sum(0).ravel()[cells]
        return planes.reshape(len(planes), -1).T[cells], contrast, descriptor.summarise(planes)

    def example(self, bgr: np.ndarray, box: Box) -> np.ndarray:
        rows, columns = descriptor.grid_shape(bgr.shape)
        y = (box.y + box.height / 2) * rows / bgr.shape[0]
        x = (box.x + box.width / 2) * columns / bgr.shape[1]
        # A taught window can lie anywhere: move the picture until a cell covers it.
        shift = np.rint((0.5 - np.array([x, y]) % 1) * descriptor.CELL)
        moved = cv2.warpAffine(
            resize(bgr, columns * descriptor.CELL, rows * descriptor.CELL),
            np.column_stack([np.eye(2), shift]),
            (columns * descriptor.CELL, rows * descriptor.CELL),
            flags=cv2.INTER_NEAREST,
            borderMode=cv2.BORDER_REFLECT,
        )
        planes = descriptor.describe(moved)
        cells, own = planes.reshape(len(planes), -1).T, planes[:, int(y), int(x)]
        places = np.indices((rows, columns)).reshape(2, -1).T - (int(y), int(x))
        apart = np.square(places / REGION_CELLS).sum(1) / 2
        unlike = np.square((cells - own) * FRAME_SCALE / REGION_LIKENESS).sum(1)
        region = np.average(cells, 0, np.exp(-apart - unlike))
        return np.concatenate([own, region, descriptor.summarise(planes)], dtype=np.float32)

    def train(
        self, labels: Examples, signs: np.ndarray, asked: np.ndarray, colour: bool
    ) -> tuple[Model, np.ndarray]:
        projection = self._projection(labels.regions, signs)
        points = (labels.regions @ projection).astype(np.float64)
        kept = far_apart(points, MOST_CENTRES)
        summaries = labels.summaries.astype(np.float64)
        kernel = gaussian(points, points[kept]) * frame_kernel(summaries, summaries[kept])
        penalty = kernel[kept] + 1e-4 * np.eye(len(kept))
        weights, margins = fit_svm(kernel, signs, penalty, self.config.svm_c)
        # An answer that the others contradict may be a slip. A correction is meant to contradict.
        if len(signs) >= JURY and (doubted := asked & (margins < DOUBTED)).any():
            costs = 1 / (1 / self.config.svm_c + DISCOUNT * doubted)
            weights, _ = fit_svm(kernel, signs, penalty, costs)
        model = Segmenter(
            self.config.body,
            colour,
            projection,
            points[kept].astype(np.float32),
            labels.summaries[kept],
            weights.astype(np.float32),
            Familiarity(labels.descriptors[signs > 0], labels.descriptors[signs < 0]),
        )
        return model, margins


class PaperRecipe(Recipe):
    """RGB histograms of 16x16 windows, and a linear SVM."""

    version = 'histograms 1'
    scale = np.ones(3 * histogram.BINS, np.float32)

    def side(self, shape: tuple[int, ...]) -> int:
        return histogram.WINDOW

    def grid(self, shape: tuple[int, ...]) -> np.ndarray:
        side = histogram.WINDOW
        tops, lefts = side * np.indices((shape[0] // side, shape[1] // side)).reshape(2, -1)
        return _squares(lefts, tops, side)

    def sample(self, bgr: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, ...]:
        lefts, tops = self.grid(bgr.shape)[cells, :2].T
        return histogram.window_histograms(bgr, lefts, tops), np.zeros(len(cells)), np.zeros(0)

    def example(self, bgr: np.ndarray, box: Box) -> np.ndarray:
        centre = (box.x + box.width // 2, box.y + box.height // 2)
        left, top = np.array([Box.around(*centre, histogram.WINDOW, bgr.shape)[:2]]).T
        return np.tile(histogram.window_histograms(bgr, left, top)[0], 2).astype(np.float32)

    def train(
        self, labels: Examples, signs: np.ndarray, asked: np.ndarray, colour: bool
    ) -> tuple[Model, np.ndarray]:
        projection = self._projection(labels.descriptors, signs)
        rows = np.column_stack([labels.descriptors @ projection, np.ones(len(signs))])
        weights, margins = fit_svm(rows, signs, np.eye(rows.shape[1]), self.config.svm_c)
        linear = projection @ weights[:-1], float(weights[-1])
        return histogram.HistogramModel(self.config.body, colour, *linear), margins


RECIPES: dict[str, type[Recipe]] = {'default': DefaultRecipe, 'paper': PaperRecipe}


def _squares(lefts: np.ndarray, tops: np.ndarray, side: int) -> np.ndarray:
    return np.column_stack([lefts, tops, np.full((len(lefts), 2), side)])
