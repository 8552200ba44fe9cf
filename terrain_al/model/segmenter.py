"""The default model: an SVM that corrects the network's opinions, and the guards over both."""

import dataclasses

import cv2
import numpy as np

from terrain_al.features.cells import NOTHING, OPINIONS, PATH, THING, VOID
from terrain_al.frame import Frame
from terrain_al.learning.distances import closeness, exp_of
from terrain_al.model.base import Model, as_score
from terrain_al.model.corrections import Corrections
from terrain_al.model.feet import Feet
from terrain_al.model.guards import Familiarity, ThingGuard, Trust


@dataclasses.dataclass(frozen=True, eq=False)
class Segmenter(Model):
    """Decides by a weighted sum of the network's opinions, plus a Gaussian kernel expansion.

    The kernel part is smooth, and is computed per cell. The opinions are twice as fine, and give
    the mask its edges.
    """

    opinion_weights: np.ndarray  # (3,)
    bias: float
    projection: np.ndarray  # (d, p): from a descriptor to the kernel's space.
    centres: np.ndarray  # (m, p)
    weights: np.ndarray  # (m,)
    caution: float
    familiarity: Familiarity
    known_ground: np.ndarray
    guard: ThingGuard
    vouchers: np.ndarray
    feet: Feet
    corrections: Corrections
    trust: Trust
    summaries: np.ndarray  # Of the labelled frames.

    ready = True

    def _emptiness(self, frame: Frame) -> str:
        grid = self.describer.describe(frame)
        if self.trust.suspects(grid):
            lower = grid.descriptors[len(grid.descriptors) // 2 :] * self.familiarity.metric.scale
            if self.trust.shows_ground(lower, self.known_ground):
                return ''
            if self.trust.is_strange(grid, self.summaries):
                return NOTHING
        return super()._emptiness(frame)

    def decide(self, descriptors: np.ndarray) -> np.ndarray:
        expansion, penalty, vouched = self._per_cell(descriptors)
        svm = expansion + descriptors[:, OPINIONS] @ self.opinion_weights
        clearance = self.guard.clearance(descriptors[:, THING], vouched)
        guarded = np.minimum(svm - penalty, self.guard.steepness * clearance)
        # Where a guard overrules the SVM, the model is in doubt, and the operator should be asked.
        return np.maximum(guarded, np.minimum(svm, 0))

    def _score(self, frame: Frame) -> tuple[np.ndarray, np.ndarray | None]:
        grid = self.describer.describe(frame)
        expansion, penalty, vouched = self._per_cell(grid.descriptors).reshape(3, *grid.shape)
        if len(self.vouchers):  # A pebbly ground matches its labels only on the whole.
            vouched = cv2.blur(vouched, (3, 3))
        expansion, penalty, vouched = (grid.finer(plane) for plane in (expansion, penalty, vouched))
        svm = expansion + np.einsum('i,ijk', self.opinion_weights, grid.fine[OPINIONS])
        if frame.relief:
            level = frame.relief.level(svm.shape)
            penalty = self.familiarity.eased(penalty, level, expansion - self.bias)
        clearance = self.guard.clearance(
            self.guard.completed(grid.fine[THING], grid.fine[PATH]), vouched
        )
        limit = self.guard.steepness * np.minimum(clearance, -grid.fine[VOID])
        decision = np.minimum(svm - penalty - self.caution, limit)
        assert grid.steps is not None
        self.feet.snap(decision, grid.steps)
        side = self.describer.side(frame.bgr.shape)
        self.corrections.apply(grid, decision, side / np.array(frame.bgr.shape[1::-1]))
        # What was refused only for lack of evidence is unknown, not an obstacle.
        unknown = (grid.fine[VOID] > 0) | ((penalty > 1) & (svm > 0) & (clearance > 0))
        unknown &= decision < 0
        return as_score(decision), ~unknown * np.uint8(255) if unknown.any() else None

    def _per_cell(self, descriptors: np.ndarray) -> np.ndarray:
        """Return the kernel expansion, the penalty for unfamiliarity, and what is vouched for."""
        nearness = closeness(self.centres, (self.projection.T @ descriptors.T).T)
        parts = (
            self.weights @ exp_of(nearness) + self.bias,
            self.familiarity.penalty(descriptors, self.known_ground),
            self.guard.vouched(descriptors, self.vouchers),
        )
        return np.array(parts, np.float32)
