"""Which windows to ask about: the named selector, told what each answer would be worth."""

import dataclasses

import numpy as np

from terrain_al.features.describer import Examples
from terrain_al.learning.distances import gaussian
from terrain_al.learning.selectors import LANDMARKS, make_selector
from terrain_al.session.config import Config
from terrain_al.session.pool import PoolArrays
from terrain_al.session.training import Training


@dataclasses.dataclass(frozen=True)
class Asking:
    """How questions are chosen. The defaults were tuned on the scenes of docs/results.md.

    As in the D-optimal design of a logistic model, a window weighs less far from the boundary. It
    also weighs less where the pool is sparse, where it straddles an edge, and in frames of a kind
    that has many labels already. Each of those four is off at 0.
    """

    sigma: float | None = 0.5  # The width of a Gaussian design, the SVM's being 1.
    landmarks: int = 48
    graph_size: int | None = 256  # The neighbourhood term is estimated on this many windows.
    boundary: float = 3.0
    density: float = 0.35
    clarity: float = 0.4
    scarcity: float = 1.0
    scarcity_width: float = 2.2
    reorders: bool = True  # Whether open questions are put in order again after each answer.

    @classmethod
    def plain(cls) -> 'Asking':
        """Return the selectors as their papers have them."""
        weights = dict.fromkeys(('boundary', 'density', 'clarity', 'scarcity'), 0.0)
        return cls(None, LANDMARKS, None, **weights, reorders=False)  # type: ignore[arg-type]

    def chooser(self, config: Config, scale: np.ndarray, pool: PoolArrays) -> 'Chooser':
        """Return the chooser for a pool as it stands. `scale` weighs the features."""
        return Chooser(self, config, scale, pool)


class Chooser:
    """Chooses from one state of the pool, for as many sets of labels as come."""

    def __init__(self, asking: Asking, config: Config, scale: np.ndarray, pool: PoolArrays) -> None:
        self._asking, self._scale, self._pool = asking, scale, pool
        points = pool.descriptors.reshape(-1, len(scale)) * scale
        self._selector = make_selector(
            config.selector,
            n_neighbors=config.n_neighbors,
            lambda1=config.lambda1,
            lambda2=config.lambda2,
            kernel=config.kernel,
            sigma=asking.sigma,
            n_components=asking.landmarks,
            graph_size=asking.graph_size,
            random_state=config.seed,
        ).prepare(points)
        contrast = pool.contrast.ravel()
        self._worth = (2 / (1 + contrast / (np.median(contrast) + 1e-6))) ** asking.clarity
        if asking.density:
            some = np.random.default_rng(config.seed).choice(points, asking.landmarks)
            density = gaussian(points, some, (asking.sigma or 1) / 2**0.5).sum(1)
            self._worth *= (density / density.mean()) ** asking.density

    def pick(
        self, count: int, allowed: np.ndarray, training: Training, waiting: Examples
    ) -> np.ndarray:
        """Return up to `count` allowed rows of the pool. Open questions count as answered."""
        pool, model = self._pool, training.model
        decision = model.decide(pool.descriptors, pool.summaries)
        weights = self._nearness(decision) * self._scarcity(pool.summaries, training)[:, None]
        asked = Examples(*map(np.concatenate, zip(training.examples, waiting, strict=True)))
        return self._selector.pick(
            count,
            allowed=allowed,
            weights=self._worth * weights.ravel(),
            labelled=asked.descriptors * self._scale,
            labelled_weights=self._weights(asked, training),
            decision=decision.ravel() if model.ready else None,
        )

    def order(self, training: Training, waiting: Examples) -> np.ndarray:
        """Return the indices of the open questions, best first."""
        if not self._asking.reorders:
            return np.arange(len(waiting.descriptors))
        return self._selector.rank(
            waiting.descriptors * self._scale,
            weights=self._weights(waiting, training) * self._scarcity(waiting.summaries, training),
            labelled=training.examples.descriptors * self._scale,
            labelled_weights=self._weights(training.examples, training),
        )

    def _weights(self, windows: Examples, training: Training) -> np.ndarray:
        decision = training.model.decide(windows.descriptors[:, None], windows.summaries)
        return self._nearness(decision[:, 0])

    def _nearness(self, decision: np.ndarray) -> np.ndarray:
        return np.cosh(np.clip(self._asking.boundary * decision, -10, 10)) ** -2

    def _scarcity(self, summaries: np.ndarray, training: Training) -> np.ndarray:
        """Return how short of labels each frame's kind of terrain is; 1 for the pool's average."""
        labelled, asking = training.examples.summaries, self._asking
        these, pooled = (
            (1 + gaussian(frames, labelled, asking.scarcity_width).sum(1)) ** -asking.scarcity
            for frames in (summaries, self._pool.summaries)
        )
        return these / pooled.mean()
