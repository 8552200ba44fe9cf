"""Trains the default model. `benchmarks.tune` fits the numbers here and in the guards."""

import dataclasses

import numpy as np

from terrain_al.features.cells import OPINIONS, Cells
from terrain_al.learning.distances import far_apart, gaussian
from terrain_al.learning.svm import fit_svm
from terrain_al.model.base import Model
from terrain_al.model.corrections import Corrections
from terrain_al.model.feet import Feet
from terrain_al.model.guards import Familiarity, ThingGuard, Trust
from terrain_al.model.metric import Metric
from terrain_al.model.segmenter import Segmenter
from terrain_al.model.trainer import Labels, Trainer


@dataclasses.dataclass(frozen=True)
class DefaultTrainer(Trainer):
    """An SVM that starts from the network's opinion, and departs from it where labels disagree."""

    describer: Cells = dataclasses.field(default_factory=Cells)
    metric: Metric = Metric(opinions=0.64, embedding=1.0, hue=0.08, colour=0.16, histogram=0.3)
    ground_prior: float = 1.5  # With no labels nearby, the decision is these times the network's
    path_prior: float = 0.6  # opinions of ground and of path.
    leeway: float = 0.05  # The variance by which the labels may change those weights, everywhere.
    cost: float = 0.08  # A label's cost in the SVM, for each unit of the setting `svm_c`.
    lead: float = 8.0  # By how many counts one class's placed labels may outweigh the other's.
    caution: float = 0.1  # Subtracted from every decision of the SVM in a mask.
    familiarity: Familiarity = dataclasses.field(default_factory=Familiarity)
    guard: ThingGuard = dataclasses.field(default_factory=ThingGuard)
    trust: Trust = dataclasses.field(default_factory=Trust)
    feet: Feet = dataclasses.field(default_factory=Feet)
    most_centres: int = 40  # Of each class. Bounds the time of a mask; all labels are trained on.
    # How far a frame's summary and a window may differ from a correction's, for it to hold. Saving
    # the picture as a JPEG moves them by a tenth and a quarter of this.
    same_view: float = 0.04
    same_window: float = 0.25

    @property
    def scale(self) -> np.ndarray:
        return self.metric.scale

    def guess(self, descriptors: np.ndarray) -> np.ndarray:
        return descriptors[:, OPINIONS] @ self._prior

    def train(
        self, labels: Labels, blank: Model, *, svm_c: float, projection: str
    ) -> tuple[Model, np.ndarray]:
        descriptors, signs = labels.examples.descriptors, labels.signs
        matrix = self._projection(projection, descriptors, signs)
        points = (descriptors @ matrix).astype(np.float64)
        classes = [np.flatnonzero(signs == sign) for sign in (1, -1)]
        ground, obstacles = (rows[far_apart(points[rows], self.most_centres)] for rows in classes)
        kept = np.concatenate([ground, obstacles])
        kernel = gaussian(points, points[kept])
        rows = np.column_stack([kernel, descriptors[:, OPINIONS], np.ones(len(signs))])
        penalty = np.diag([1e-4] * len(kept) + [1 / self.leeway] * (len(self._prior) + 1))
        penalty[: len(kept), : len(kept)] += kernel[kept]
        costs = svm_c * self.cost * self._shares(labels, kernel)
        weights, margins = fit_svm(rows, signs, penalty, costs, self.guess(descriptors))
        expansion, opinions, bias = np.split(weights.astype(np.float32), [len(kept), -1])
        placed = labels.of(np.flatnonzero(labels.insisted))
        model = Segmenter(
            **vars(blank),
            opinion_weights=self._prior + opinions,
            bias=float(bias[0]),
            projection=matrix,
            centres=points[kept].astype(np.float32),
            weights=expansion,
            caution=self.caution,
            familiarity=self.familiarity,
            known_ground=descriptors[ground] * self.familiarity.metric.scale,
            trust=self.trust,
            summaries=np.unique(labels.examples.summaries, axis=0),
            guard=self.guard,
            vouchers=self.guard.vouchers(descriptors[signs > 0]),
            feet=self.feet,
            corrections=Corrections(placed, self.scale, self.same_view, self.same_window),
        )
        return model, margins

    @property
    def _prior(self) -> np.ndarray:
        return np.array([self.ground_prior, self.path_prior, 0], np.float32)

    def _shares(self, labels: Labels, kernel: np.ndarray) -> np.ndarray:
        """Return how much each label counts: an answer in full, and a placed label perhaps less.

        Questions fall on both sides of the boundary, but an operator may place hundreds of labels
        on one side. Those that crowd one centre share a count, and a class's lead is limited.
        """
        shares, nearest = np.ones(len(kernel)), kernel.argmax(1)
        placed = [labels.insisted & (labels.signs == sign) for sign in (1, -1)]
        for rows in placed:
            shares[rows] = 1 / np.bincount(nearest[rows])[nearest[rows]]
        totals = [shares[rows].sum() for rows in placed]
        for rows, total in zip(placed, totals, strict=True):
            shares[rows] *= min(1, (min(totals) + self.lead) / max(total, 1))
        return shares
