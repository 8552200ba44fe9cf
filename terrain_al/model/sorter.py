"""Sorts ground into its kinds. It has no say in what is ground."""

import dataclasses

import cv2
import numpy as np

from terrain_al.classes import GROUND
from terrain_al.features.describer import FeatureGrid
from terrain_al.learning.distances import closeness, exp_of, far_apart, gaussian
from terrain_al.learning.svm import fit_svm

_ZERO, _STEPS = 80, 40  # A decision as uint8.
_MEAN = np.full((1, 3), 1 / 3, np.float32)


@dataclasses.dataclass(frozen=True, eq=False)
class Sorter:
    """An SVM for each kind against the others. Far from all labels, each decides -1."""

    scale: np.ndarray  # (d,)
    centres: np.ndarray  # (m, d), scaled.
    weights: np.ndarray  # (kinds, m)
    ids: np.ndarray  # (kinds,)
    least: float
    gains: np.ndarray  # (256,): in _STEPS, by the mean difference in colour.

    def margin(self, descriptors: np.ndarray) -> np.ndarray:
        """Return for (n, d) windows how far the likeliest kind leads the next, from 0 up."""
        decisions = np.sort(self._decide(descriptors), axis=0)
        second = np.maximum(decisions[-2] if len(decisions) > 1 else -1, self.least)
        return np.maximum(decisions[-1] - second, 0) / 2

    def sort(self, grid: FeatureGrid, bgr: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Return a small image of the kind that each place has if it is ground, as ids.

        Cells are too coarse for far ground, which shows as thin strips. So each kind also gains
        wherever the picture has the colour that this kind has elsewhere in the same frame.
        """
        rows, columns = grid.shape
        size = 2 * columns, 4 * rows
        decisions, colours = self._decide(grid.descriptors), cv2.resize(bgr, size)
        ground = cv2.resize(mask, (columns, rows), interpolation=cv2.INTER_NEAREST) == GROUND
        sure = ((decisions > 0) & ground.ravel()).astype(np.float32)
        sums, counts = sure @ cv2.resize(colours, (columns, rows)).reshape(-1, 3), sure.sum(1)
        best = np.full(size[::-1], _ZERO + _STEPS * self.least, np.uint8)
        ids = np.full_like(best, GROUND)
        for at, cells in enumerate((_ZERO + _STEPS * decisions).clip(0, 255).astype(np.uint8)):
            plane = cv2.resize(cells.reshape(grid.shape), size)
            if counts[at]:
                apart = cv2.absdiff(colours, np.array([*sums[at] / counts[at], 0], float))
                plane = cv2.add(plane, cv2.LUT(cv2.transform(apart, _MEAN), self.gains))
            np.copyto(ids, self.ids[at], where=plane > best)
            np.maximum(best, plane, out=best)
        return ids

    def _decide(self, descriptors: np.ndarray) -> np.ndarray:
        return self.weights @ exp_of(closeness(self.centres, descriptors * self.scale)) - 1


@dataclasses.dataclass(frozen=True)
class Sorting:
    """How kinds are learnt. `benchmarks.kinds` measures what comes of these numbers."""

    gain: float = 1.5  # Added to a kind's decision where the colour is just its own,
    tolerance: float = 30.0  # and a third of that this many levels away.
    cost: float = 3.0  # Of a label, in the SVM.
    least: float = -0.75  # Where no kind's decision is above this, the ground has no known kind.
    most_centres: int = 48  # Shared among the kinds. Bounds the time of a mask.

    def train(self, descriptors: np.ndarray, ids: np.ndarray, scale: np.ndarray) -> Sorter:
        """Return the sorter of (n, d) windows whose kinds have these (n,) ids."""
        points, present = (descriptors * scale).astype(np.float64), np.unique(ids)
        groups = [np.flatnonzero(ids == id_) for id_ in present]
        each = self.most_centres // len(groups)
        kept = np.concatenate([rows[far_apart(points[rows], each)] for rows in groups])
        kernel = gaussian(points, points[kept])
        penalty = kernel[kept] + 1e-4 * np.eye(len(kept))
        signs = (np.where(ids == id_, 1, -1) for id_ in present)
        weights = [fit_svm(kernel, sign, penalty, self.cost, -1.0)[0] for sign in signs]
        gains = _STEPS * self.gain * np.exp(-np.square(np.arange(256) / self.tolerance))
        arrays = points[kept].astype('f4'), np.array(weights, 'f4'), present.astype('u1')
        return Sorter(scale, *arrays, self.least, gains.astype('u1'))
