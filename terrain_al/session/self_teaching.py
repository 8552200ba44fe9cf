"""The robot as its own operator: which of its answers become labels, and which labels give way."""

import contextlib

import numpy as np

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.errors import StoreError
from terrain_al.learning.distances import closeness
from terrain_al.session.agenda import Agenda
from terrain_al.session.learner import Learner
from terrain_al.session.pool import WINDOWS_PER_VIEW, Pool
from terrain_al.session.recipes import Recipe
from terrain_al.session.witnesses import OWN_ANSWERS, SUSPECT
from terrain_al.store.records import Answer, Source
from terrain_al.store.store import Store


class SelfTeacher:
    """Has the design choose among the windows that the robot can answer, and stores the answers."""

    def __init__(
        self, recipe: Recipe, pool: Pool, agenda: Agenda, learner: Learner, store: Store
    ) -> None:
        self._rules, self._scale = recipe.self_teaching, recipe.trainer.scale
        self._pool, self._agenda, self._learner, self._store = pool, agenda, learner, store
        self._allowance = float(self._rules.most)

    def teach(self) -> bool:
        """Answer a question if that is worth a write to the disk, and tell whether it was."""
        rules, known = self._rules, len(self._store.own)
        self._allowance = min(self._allowance + rules.refill, rules.most)
        if self._allowance < 1 or not len(self._pool):
            return False
        answers, descriptors = self._pool.own_answers(), self._pool.arrays().descriptors
        values = np.array([answer.value for answer in OWN_ANSWERS])[answers]
        rows = np.flatnonzero(self._pool.unasked().ravel() & (values != UNKNOWN))
        rows = rows[~self._overruled(descriptors[rows], values[rows], answers[rows] == SUSPECT)]
        model = self._learner.training.model
        if not model.ready:  # It needs ground first, and then an obstacle.
            lacking = OBSTACLE if GROUND in self._learner.training.values else GROUND
            rows = rows[values[rows] == lacking]
        elif known >= rules.least:
            recent = rows[rows >= len(values) - rules.recent_views * WINDOWS_PER_VIEW]
            wrong = (model.decide(descriptors[recent]) > 0) != (values[recent] == GROUND)
            if np.count_nonzero(wrong) <= rules.tolerated * len(recent):
                return False
        if not len(rows):
            return False
        allowed = np.zeros(len(values), bool)
        allowed[rows] = True
        (row,) = self._agenda.pick(1, allowed)
        view, box = self._pool.window(row)
        self._store.change_own([(view.shot, box, OWN_ANSWERS[answers[row]])], self._oldest())
        self._pool.withdraw([row])
        self._allowance -= 1
        self.give_way()
        return True

    def give_way(self) -> None:
        """Drop the robot's labels that better evidence contradicts."""
        if own := self._store.own:
            values = np.array([answer.value for answer in own.values()])
            guessed = np.array([answer.source is Source.NETWORK for answer in own.values()])
            wrong = self._overruled(self._learner.examples(list(own)).descriptors, values, guessed)
            with contextlib.suppress(StoreError):  # The change that led here is already saved.
                self._store.change_own([], np.array(list(own))[wrong].tolist())

    def _overruled(
        self, descriptors: np.ndarray, values: np.ndarray, guessed: np.ndarray
    ) -> np.ndarray:
        """Tell which answers the operator contradicts, or the robot if they were `guessed`."""
        measured = {n: each for n, each in self._store.own.items() if each.value == GROUND}
        overruled = self._contradicted(descriptors, values, self._store.answers)
        overruled[guessed] |= self._contradicted(descriptors[guessed], values[guessed], measured)
        return overruled

    def _contradicted(
        self, descriptors: np.ndarray, values: np.ndarray, labels: dict[int, Answer]
    ) -> np.ndarray:
        """Tell for each window whether the label most like it is much like it, and disagrees."""
        decided = {id_: each.value for id_, each in labels.items() if each.value != UNKNOWN}
        if not (decided and len(values)):
            return np.zeros(len(values), bool)
        theirs = self._learner.examples(list(decided)).descriptors
        apart = -closeness(descriptors * self._scale, theirs * self._scale)
        other = np.array(list(decided.values()))[apart.argmin(axis=1)] != values
        return other & (apart.min(axis=1) < self._rules.alike**2)

    def _oldest(self) -> list[int]:
        """Return the labels that must go to make room for one: the oldest of the larger class."""
        own = self._store.own
        larger = max(([n for n in own if own[n].value == v] for v in (GROUND, OBSTACLE)), key=len)
        return larger[: max(len(own) + 1 - self._rules.most, 0)]
