"""What turns labels into a model."""

import abc
from typing import NamedTuple

import numpy as np

from terrain_al.features.describer import Describer, Examples
from terrain_al.model.base import Model

_PROJECTED = 8  # Dimensions that a projection keeps.


class Labels(NamedTuple):
    """n windows that were called ground or obstacle."""

    examples: Examples
    signs: np.ndarray  # (n,): 1 for ground, -1 for obstacle.
    insisted: np.ndarray  # (n,): true where the operator chose the window, to correct the mask.

    def of(self, rows: np.ndarray) -> 'Labels':
        """Return some of the labels."""
        return Labels(self.examples.of(rows), self.signs[rows], self.insisted[rows])


class Trainer(abc.ABC):
    """A frozen dataclass whose fields are its describer and its tuned numbers."""

    describer: Describer

    @property
    @abc.abstractmethod
    def scale(self) -> np.ndarray:
        """The weight of each feature when two windows are compared."""

    @abc.abstractmethod
    def train(
        self, labels: Labels, blank: Model, *, svm_c: float, projection: str
    ) -> tuple[Model, np.ndarray]:
        """Return the `blank` model once trained, and each label's leave-one-out margin."""

    def guess(self, descriptors: np.ndarray) -> np.ndarray:
        """Return for (n, d) windows the decision values to expect before there are any labels."""
        return np.zeros(len(descriptors), np.float32)

    def _projection(self, name: str, descriptors: np.ndarray, signs: np.ndarray) -> np.ndarray:
        if name == 'none':
            return np.diag(self.scale)
        from terrain_al.learning.lsbfe import BFE, LSBFE  # These bring in scikit-learn.

        method = {'lsbfe': LSBFE, 'bfe': BFE}[name]
        fitted = method(n_components=min(_PROJECTED, len(signs) - 1))
        fitted.fit(descriptors * self.scale, signs)
        return (fitted.components_ * self.scale).T.astype(np.float32)
