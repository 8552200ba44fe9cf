"""Whether the operator may stop, and whether they are needed again."""

import dataclasses

import numpy as np

from terrain_al.learning.distances import nearest_distance
from terrain_al.session.pool import PoolArrays
from terrain_al.session.training import Training


@dataclasses.dataclass(frozen=True)
class Progress:
    """The rules for "new terrain" and "enough"."""

    recent_views: int = 7
    # How far a frame's summary may lie from the labelled ones; `benchmarks.tune` prints the range.
    new_terrain: float = 0.13
    # On the real scenes, the first 11 answers may not cover even the place where they are given.
    first_steps: int = 20
    last_answers: int = 10
    least_answers: int = 30
    settled: float = 0.02  # The share of the pool whose verdict the last answers may have changed.

    def is_new(self, summaries: np.ndarray, training: Training) -> np.ndarray:
        """Tell for each frame's summary whether no labelled frame is like it."""
        if not (training.model.ready and summaries.size):
            return np.zeros(len(summaries), bool)
        return nearest_distance(summaries, training.examples.summaries) > self.new_terrain

    def on_new_terrain(self, pool: PoolArrays, training: Training) -> bool:
        """Tell whether most of the pool's latest views are new."""
        return bool(self.is_new(pool.summaries[-self.recent_views :], training).mean() > 0.5)

    def has_settled(self, pool: PoolArrays, training: Training) -> bool:
        """Tell whether the last answers changed little, so that the next ones will not either."""
        if len(training.doubts) < self.least_answers:
            return False
        earlier = training.model_before(self.last_answers)
        now, then = (model.decide(pool.descriptors[::4]) > 0 for model in (training.model, earlier))
        return earlier.ready and bool(np.mean(now != then) < self.settled)
