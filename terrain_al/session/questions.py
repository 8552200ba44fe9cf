"""Which windows to ask about."""

import numpy as np

from terrain_al.learning.distances import gaussian
from terrain_al.learning.engine import sequential_design
from terrain_al.learning.graph import reconstruction_penalty, reconstruction_weights
from terrain_al.learning.selectors import select
from terrain_al.session.learner import Training
from terrain_al.session.pool import Windows
from terrain_al.session.recipes import Examples, Recipe

SHARPNESS = 2.0  # The design's kernel is this much narrower than the SVM's.
LANDMARKS = 48
GRAPH_SIZE = 256  # The neighbourhood term is estimated on this many windows of the pool.
BOUNDARY = 3.0
DENSITY = 0.35
CLARITY = 0.4
SCARCITY = 1.0
SCARCITY_WIDTH = 2.2


class Chooser:
    """Asks with the selector that the config names, on the pool as it stands."""

    def __init__(self, recipe: Recipe, pool: Windows) -> None:
        self._config, self._scale, self._pool = recipe.config, recipe.scale, pool
        self._points = pool.descriptors.reshape(-1, len(self._scale)) * self._scale

    def pick(
        self, count: int, allowed: np.ndarray, training: Training, waiting: Examples
    ) -> np.ndarray:
        """Return up to `count` allowed rows of the pool. Open questions count as answered."""
        config, free = self._config, np.flatnonzero(allowed)
        asked = [part.descriptors for part in (training.labels, waiting) if len(part.descriptors)]
        picks = select(
            config.selector,
            self._points[free],
            count,
            labelled=np.concatenate(asked) * self._scale if asked else None,
            decision=self._decision(training)[free] if training.model.ready else None,
            n_neighbors=config.n_neighbors,
            lambda1=config.lambda1,
            lambda2=config.lambda2,
            kernel=config.kernel,
            random_state=np.random.default_rng([config.seed, sum(map(len, asked))]),
        )
        return free[picks]

    def order(self, training: Training, waiting: Examples) -> np.ndarray:
        """Return the indices of the open questions, best first."""
        return np.arange(len(waiting.descriptors))

    def _decision(self, training: Training) -> np.ndarray:
        return training.model.decide(self._pool.descriptors, self._pool.summaries).ravel()


class WeightedChooser(Chooser):
    """Kernel NPDOD (equations 28 to 31 of Gu and Jin) on landmarks, with a weight on each window.

    A window's row is shrunk by how little its answer would be worth: as in the D-optimal design of
    a logistic model it counts less far from the boundary, and also where the pool is sparse, where
    it straddles an edge, and in frames of a kind that has many labels already.
    """

    def __init__(self, recipe: Recipe, pool: Windows) -> None:
        super().__init__(recipe, pool)
        config, size = self._config, len(self._points)
        drawn = np.random.default_rng(config.seed).choice(
            size, min(GRAPH_SIZE, size), replace=False
        )
        self._landmarks = SHARPNESS * self._points[drawn[:LANDMARKS]]
        self._columns = gaussian(SHARPNESS * self._points, self._landmarks)
        graph = reconstruction_weights(self._points[drawn], config.n_neighbors)
        roughness = reconstruction_penalty(self._columns[drawn].astype(np.float64), graph)
        norm = self._columns[drawn[:LANDMARKS]] + 1e-4 * np.eye(len(self._landmarks))
        self._prior = config.lambda1 * size / len(drawn) * roughness + config.lambda2 * norm

        density = np.einsum('ij,ij->i', self._columns, self._columns)
        self._usual_density = density.mean()
        contrast = pool.contrast.ravel()
        clarity = 2 / (1 + contrast / (np.median(contrast) + 1e-6))
        self._worth = (density / self._usual_density) ** DENSITY * clarity**CLARITY

    def pick(
        self, count: int, allowed: np.ndarray, training: Training, waiting: Examples
    ) -> np.ndarray:
        scarcity = self._scarcity(self._pool.summaries, training)
        worth = self._worth * np.repeat(scarcity, self._pool.descriptors.shape[1])
        weights = np.sqrt(worth) * _nearness(self._decision(training))
        measured = np.vstack([self._rows(part, training) for part in (training.labels, waiting)])
        rows = self._columns * weights[:, None].astype(np.float32)
        return sequential_design(rows, self._prior, count, measured=measured, allowed=allowed)

    def order(self, training: Training, waiting: Examples) -> np.ndarray:
        rows = self._rows(waiting, training)
        rows *= np.sqrt(self._scarcity(waiting.summaries, training))[:, None]
        measured = self._rows(training.labels, training)
        return sequential_design(rows, self._prior, len(rows), measured=measured)

    def _rows(self, windows: Examples, training: Training) -> np.ndarray:
        if not len(windows.descriptors):
            return np.zeros((0, len(self._landmarks)), np.float32)
        decision = training.model.decide(windows.descriptors[:, None], windows.summaries)
        points = SHARPNESS * self._scale * windows.descriptors
        return gaussian(points, self._landmarks) * _nearness(decision)

    def _scarcity(self, summaries: np.ndarray, training: Training) -> np.ndarray:
        """Return how short of labels each frame's kind of terrain is; 1 for the pool's average."""
        if not len(training.labels.summaries):
            return np.ones(len(summaries), np.float32)
        labelled = training.labels.summaries / SCARCITY_WIDTH
        these, pooled = (
            (1 + gaussian(frames / SCARCITY_WIDTH, labelled).sum(1)) ** -SCARCITY
            for frames in (summaries, self._pool.summaries)
        )
        return these / pooled.mean()


def make_chooser(recipe: Recipe, pool: Windows) -> Chooser:
    """Return the chooser for a pool: weighted for the default method, else the method as named."""
    config = recipe.config
    weighted = (config.recipe, config.selector, config.kernel) == ('default', 'npdod', 'gaussian')
    return (WeightedChooser if weighted else Chooser)(recipe, pool)


def _nearness(decision: np.ndarray) -> np.ndarray:
    return 1 / np.cosh(np.clip(BOUNDARY * decision, -10, 10))
