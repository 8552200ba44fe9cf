"""The classifier of Gu and Jin: a linear SVM on the RGB histograms of a window."""

import dataclasses

import cv2
import numpy as np

from terrain_al.features.histograms import BIN_OF, BINS, WINDOW, Histograms
from terrain_al.frame import Frame
from terrain_al.images.sizes import as_picture
from terrain_al.learning.svm import fit_svm
from terrain_al.model.base import BOUNDARY, STEPS, Model
from terrain_al.model.trainer import Labels, Trainer


@dataclasses.dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """Judges a window at every pixel."""

    weights: np.ndarray
    bias: float

    ready = True

    def decide(self, descriptors: np.ndarray) -> np.ndarray:
        return descriptors @ self.weights + self.bias

    def _score(self, frame: Frame) -> tuple[np.ndarray, None]:
        # A histogram is a mean over pixels, so its product with the weights is the window's mean
        # of one table look-up per channel.
        table = (self.weights.reshape(3, BINS)[::-1, BIN_OF] + self.bias / 3) * STEPS
        table = (table + (BOUNDARY - 0.5) / 3).astype(np.float32)
        planes = cv2.split(as_picture(frame.bgr))
        total: np.ndarray = cv2.LUT(planes[0], table[0])
        for plane, values in zip(planes[1:], table[1:], strict=True):
            total += cv2.LUT(plane, values)
        mean = cv2.blur(total, (WINDOW, WINDOW))
        return cv2.addWeighted(mean, 1, mean, 0, 0, dtype=cv2.CV_8U), None


@dataclasses.dataclass(frozen=True)
class LinearTrainer(Trainer):
    """Trains the paper's model."""

    describer: Histograms = dataclasses.field(default_factory=Histograms)

    @property
    def scale(self) -> np.ndarray:
        return np.ones(3 * BINS, np.float32)

    def train(
        self, labels: Labels, blank: Model, *, svm_c: float, projection: str
    ) -> tuple[Model, np.ndarray]:
        descriptors, signs = labels.examples.descriptors, labels.signs
        matrix = self._projection(projection, descriptors, signs)
        rows = np.column_stack([descriptors @ matrix, np.ones(len(signs))])
        weights, margins = fit_svm(rows, signs, np.eye(rows.shape[1]), svm_c)
        linear = {'weights': matrix @ weights[:-1], 'bias': float(weights[-1])}
        return LinearModel(**vars(blank), **linear), margins
