"""Whether the operator may stop, and whether they are needed again."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from terrain_al.classes import DECIDED, GROUND, OBSTACLE
from terrain_al.learning.distances import nearest_distance
from terrain_al.session.checking import rates
from terrain_al.session.pool import PoolArrays
from terrain_al.session.records import DOUBTED
from terrain_al.session.score import Rate, Score
from terrain_al.session.training import Training
from terrain_al.store.records import Answer


class Verdict(NamedTuple):
    """Where teaching stands."""

    enough: bool = False
    new_terrain: bool = False
    score: Score | None = None


@dataclasses.dataclass(frozen=True)
class Progress:
    """The rules for "new terrain" and "enough"."""

    recent_views: int = 7
    # How far a frame's summary may lie from the labelled ones; `benchmarks.tune` prints the range.
    new_terrain: float = 0.13
    # On the real scenes, the first 11 answers may not cover even the place where they are given.
    first_steps: int = 20
    last_answers: int = 10
    settled: float = 0.01  # The share of the pool whose verdict the last answers may have changed.
    most_answers: int = 100  # That are ever called for.
    # "Enough" takes all of these. `benchmarks.checks` shows what they let through.
    least_labels: int = 50
    least_of_each: int = 5
    most_wrong: float = 0.16  # Of the check's windows,
    most_wrong_of_each: float = 0.5  # and of those of either class.
    most_doubted: float = 0.15  # Of all labels. More than this, and many answers are wrong.
    # A model that is far from its best is unsure of much of the pool: its decision is this near 0
    unsure: float = 0.25
    most_unsure: float = 0.075  # on more than this share,
    leeway: float = 1.2  # or on this many times as much once it has had enough.

    def is_new(self, summaries: np.ndarray, training: Training) -> np.ndarray:
        """Tell for each frame's summary whether no labelled frame is like it."""
        if not (training.model.ready and summaries.size):
            return np.zeros(len(summaries), bool)
        return nearest_distance(summaries, training.examples.summaries) > self.new_terrain

    def on_new_terrain(self, pool: PoolArrays, training: Training) -> bool:
        """Tell whether most of the pool's latest views are new."""
        return bool(self.is_new(pool.summaries[-self.recent_views :], training).mean() > 0.5)

    def judge(
        self,
        pool: PoolArrays,
        training: Training,
        checked: dict[int, Answer],
        enough_with: Training | None,
    ) -> Verdict:
        """Return where teaching stands, given the last check's labels and what was last enough."""
        if new := self.on_new_terrain(pool, training):
            return Verdict(new_terrain=new)
        if not (checked and training.model.ready):
            return Verdict()
        # A check speaks only of the terrain that had been labelled by then.
        known = training.examples.summaries[training.ids <= max(checked)]
        apart = nearest_distance(pool.summaries[-self.recent_views :], known)
        if np.mean(apart > self.new_terrain) > 0.5:
            return Verdict()
        by_class = rates(checked)
        enough = training is enough_with or (
            self._has_passed(training, list(by_class.values()))
            and self._is_sure(pool, training, self.leeway if enough_with else 1)
        )
        more = 0 if enough else self._answers_to_settle(pool, training)
        return Verdict(enough, score=Score(by_class[OBSTACLE], by_class[GROUND], more))

    def _is_sure(self, pool: PoolArrays, training: Training, leeway: float) -> bool:
        unsure = abs(training.model.decide(pool.descriptors[::2])) < self.unsure
        return bool(unsure.mean() < self.most_unsure * leeway)

    def _has_passed(self, training: Training, check: list[Rate]) -> bool:
        doubts = np.array(list(training.doubts.values()))
        return bool(
            len(doubts) >= self.least_labels
            and all(np.count_nonzero(training.values == v) >= self.least_of_each for v in DECIDED)
            and sum(r.wrong for r in check) < self.most_wrong * sum(r.of for r in check)
            and all(rate.wrong <= self.most_wrong_of_each * rate.of for rate in check)
            and np.mean(doubts >= DOUBTED) <= self.most_doubted
        )

    def _answers_to_settle(self, pool: PoolArrays, training: Training) -> int:
        """Extrapolate the effect of the last answers, which falls as one over their number."""
        earlier, count = training.model_before(self.last_answers), len(training.doubts)
        now, then = (model.decide(pool.descriptors[::4]) > 0 for model in (training.model, earlier))
        wanted = max(count * float(np.mean(now != then)) / self.settled, self.least_labels) - count
        return min(10 * math.ceil(max(wanted, 0) / 10), self.most_answers)
