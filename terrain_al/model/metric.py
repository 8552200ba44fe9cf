"""How much each group of features counts when two windows are compared."""

import dataclasses
import functools

import numpy as np

from terrain_al.features.cells import GROUPS


@dataclasses.dataclass(frozen=True)
class Metric:
    """A weight for each of the describer's GROUPS. Windows a distance of 1 apart are unlike."""

    opinions: float
    embedding: float
    hue: float
    colour: float
    histogram: float

    @functools.cached_property
    def scale(self) -> np.ndarray:
        """The weight of each feature."""
        weights = [getattr(self, group) for group, names in GROUPS.items() for _ in names]
        return np.array(weights, np.float32)
