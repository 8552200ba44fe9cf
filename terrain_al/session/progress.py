"""Whether the operator may stop, and whether they are needed again."""

import numpy as np

from terrain_al.learning.distances import nearest_distance
from terrain_al.session.learner import Training
from terrain_al.session.pool import Windows

RECENT_VIEWS = 7
NEW_TERRAIN = 1.85  # How far a frame's summary may lie from the labelled ones.
LAST_ANSWERS = 10
LEAST_ANSWERS = 30
SETTLED = 0.02  # The share of the pool on which the last answers may have changed the verdict.


class Terrain:
    """The kinds of frame that have labels."""

    def __init__(self, training: Training) -> None:
        self._known = training.labels.summaries if training.model.ready else np.zeros(0)

    def is_new(self, summaries: np.ndarray) -> np.ndarray:
        """Tell for each frame's summary whether no labelled frame is like it."""
        if not (self._known.size and summaries.size):
            return np.zeros(len(summaries), bool)
        return nearest_distance(summaries, self._known) > NEW_TERRAIN

    def is_new_to(self, pool: Windows) -> bool:
        """Tell whether most of the pool's latest views are new."""
        return bool(self.is_new(pool.summaries[-RECENT_VIEWS:]).mean() > 0.5)


def has_settled(pool: Windows, training: Training) -> bool:
    """Tell whether the last answers changed little, so that the next ones will not either."""
    if len(training.doubts) < LEAST_ANSWERS:
        return False
    earlier = training.model_before(LAST_ANSWERS)
    now, then = (
        model.decide(pool.descriptors[:, ::4], pool.summaries) > 0
        for model in (training.model, earlier)
    )
    return earlier.ready and bool(np.mean(now != then) < SETTLED)
