"""Which windows to ask about: the named selector, told what each answer would be worth."""

import dataclasses

import numpy as np

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.learning.selectors import LANDMARKS, select
from terrain_al.model.base import Model
from terrain_al.model.trainer import Trainer
from terrain_al.session.config import Config
from terrain_al.session.pool import PoolArrays
from terrain_al.session.training import Training


@dataclasses.dataclass(frozen=True)
class Situation:
    """What a choice of questions depends on, besides the pool."""

    config: Config
    trainer: Trainer
    training: Training
    waiting: np.ndarray  # The (n, d) descriptors of the open questions.


@dataclasses.dataclass(frozen=True)
class Asking:
    """How questions are chosen. `benchmarks.tune` fits the first three numbers.

    As in the D-optimal design of a logistic model, a window weighs less the farther it is from the
    boundary. It also weighs less if it straddles an edge, since it then cannot be answered.
    """

    boundary: float = 3.0
    clarity: float = 0.8  # At 2, more questions can be answered, but needless stops double.
    sigma: float | None = 1.1  # The width of a Gaussian design, the SVM's being 1.
    kinds: float = 0.5  # What the border between two kinds is worth, that of the ground being 1.
    # These three bound the time of a choice.
    shortlist: int | None = 192  # The design chooses among this many windows, drawn by weight.
    landmarks: int = 32
    graph_size: int | None = 48

    @classmethod
    def plain(cls) -> 'Asking':
        """Return the selectors as their papers have them."""
        return cls(0.0, 0.0, None, 0.0, None, LANDMARKS, None)

    def pick(self, count: int, pool: PoolArrays, allowed: np.ndarray, now: Situation) -> np.ndarray:
        """Return up to `count` allowed rows of the pool. Open questions count as answered."""
        decision = now.training.model.decide(pool.descriptors)
        weights = self._weights(pool.descriptors, decision, now) / (1 + pool.contrast) ** (
            2 * self.clarity
        )
        rows, asked = (
            np.flatnonzero(allowed),
            np.vstack([now.training.examples.descriptors, now.waiting]),
        )
        rng = np.random.default_rng([now.config.seed, len(asked)])
        if self.shortlist and len(rows) > (size := max(self.shortlist, count)):
            luck = rng.standard_exponential(len(rows), np.float32) / weights[rows]
            # Each version of NumPy leaves a partition in another order.
            rows = rows[np.sort(np.argpartition(luck, size)[:size])]
        return rows[
            self._select(count, pool.descriptors[rows], decision[rows], weights[rows], asked, now)
        ]

    def order(self, now: Situation) -> np.ndarray:
        """Return the indices of the open questions, best first."""
        if not (self.boundary and len(now.waiting)):  # No answer has changed their worth.
            return np.arange(len(now.waiting))
        decision, asked = now.training.model.decide(now.waiting), now.training.examples.descriptors
        weights = self._weights(now.waiting, decision, now)
        return self._select(len(weights), now.waiting, decision, weights, asked, now)

    def _select(
        self,
        count: int,
        descriptors: np.ndarray,
        decision: np.ndarray,
        weights: np.ndarray,
        asked: np.ndarray,
        now: Situation,
    ) -> np.ndarray:
        config, model, scale = now.config, now.training.model, now.trainer.scale
        return select(
            config.selector,
            descriptors * scale,
            count,
            labelled=asked * scale,
            decision=decision if model.ready else None,
            weights=weights,
            labelled_weights=self._worth(asked, model.decide(asked), model),
            n_neighbors=config.n_neighbors,
            lambda1=config.lambda1,
            lambda2=config.lambda2,
            kernel=config.kernel,
            sigma=self.sigma,
            n_components=self.landmarks,
            graph_size=self.graph_size,
            random_state=np.random.default_rng([config.seed, len(asked), 1]),
        )

    def _weights(self, descriptors: np.ndarray, decision: np.ndarray, now: Situation) -> np.ndarray:
        if now.training.model.ready:
            return self._worth(descriptors, decision, now.training.model)
        # There is no mask until both classes have a label, so look for the one that is missing.
        lacking = int(OBSTACLE in now.training.values) - int(GROUND in now.training.values)
        return 1.02 + np.tanh(self.boundary * lacking * now.trainer.guess(descriptors))

    def _worth(self, descriptors: np.ndarray, decision: np.ndarray, model: Model) -> np.ndarray:
        """Return how near windows lie to the edge of the ground, or to a border between kinds."""
        if not model.kinds:
            return self._nearness(decision)
        open_ = self._nearness(model.sorter.margin(descriptors)) if model.sorter else 1
        return np.maximum(self._nearness(decision), self.kinds * open_ * (decision > 0))

    def _nearness(self, decision: np.ndarray) -> np.ndarray:
        return 1 / np.square(np.cosh(np.clip(self.boundary * decision, -10, 10)))
