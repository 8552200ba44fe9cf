"""The check: windows drawn at random, on which the mask is scored before it learns them.

The usual questions are the hardest windows, so they say little of how good the mask is.
"""

import collections
import dataclasses

import numpy as np

from terrain_al.classes import DECIDED, GROUND, OBSTACLE
from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.model.base import Model
from terrain_al.session.pool import WINDOWS_PER_VIEW, Pool
from terrain_al.session.score import Rate
from terrain_al.store.records import Answer, Source
from terrain_al.store.store import Store


@dataclasses.dataclass(frozen=True)
class Checking:
    """When a check starts by itself, and what it draws."""

    size: int = 20
    least: int = 15  # With fewer of its labels left, there is no score.
    near: float = 0.45  # Windows below this share of the frame's height are near the robot.
    first: int | None = 50  # It starts by itself at this many labels, or never.
    again: float = 0.5  # And once more whenever they have grown by this share, until enough.
    calm: int = 30  # New terrain gets this many answers first.


class Checker:
    """Runs one check at a time, and reads the last one from the labels."""

    def __init__(self, rules: Checking, pool: Pool, store: Store) -> None:
        self._rules, self._pool, self._store = rules, pool, store
        self.to_draw = self._not_before = 0
        self._asked_for = False
        self._judge: Model | None = None
        self.judges: dict[int, Model] = {}  # The model under test, by the id of each question.

    def start(self, model: Model, *, asked_for: bool = False) -> None:
        """Begin a check of this model. One that the operator has `asked_for` is never put off."""
        if not model.ready:
            raise InputError('there is no mask to check: teach both ground and an obstacle first')
        if not len(self._pool):
            raise InputError('there are no frames to check on: show the robot some ground first')
        self.to_draw, self._judge, self._asked_for = self._rules.size, model, asked_for

    def put_off(self) -> None:
        """End a check that started by itself, and start no other for a while."""
        self._not_before = len(self._store.answers) + self._rules.calm
        if not self._asked_for:
            self.to_draw = 0

    def is_due(self) -> bool:
        """Tell whether there are so many new labels that the last check no longer speaks."""
        rules, answers, checked = self._rules, self._store.answers, self.latest()
        if rules.first is None or len(answers) < max(rules.first, self._not_before):
            return False
        last = max(checked, default=0)
        return len(answers) >= (1 + rules.again) * sum(id_ <= last for id_ in answers)

    def draw(self, seed: int) -> int | None:
        """Return a row of the pool: near the robot, in a view that is taught on the least."""
        asked = collections.Counter(window.picture for window in self._store.windows.values())
        views, rng = self._pool.views, np.random.default_rng([seed, asked.total(), 2])
        for at in sorted(rng.permutation(len(views)), key=lambda at: asked[views[at].shot.key]):
            view = views[at]
            near = view.unasked & (view.boxes[:, 1] >= self._rules.near * view.shot.shape[0])
            if near.any():
                return int(at * WINDOWS_PER_VIEW + rng.choice(np.flatnonzero(near)))
        self.to_draw = 0
        return None

    def asked(self, id_: int) -> None:
        """Note the id that the drawn window has got."""
        assert self._judge
        self.to_draw -= 1
        self.judges = dict([*self.judges.items(), (id_, self._judge)][-2 * self._rules.size :])

    def scored(self, id_: int, answer: Answer) -> Answer:
        """Return a first answer, with the model's own beside it if the question is a check's."""
        if id_ not in self.judges:
            return answer
        window = self._store.windows[id_]
        mask = self.judges[id_].segment(Frame(self._store.picture(window.picture), body='')).mask
        predicted = GROUND if np.mean(window.box.of(mask) == GROUND) > 0.5 else OBSTACLE
        return answer._replace(source=Source.CHECK, predicted=predicted)

    def latest(self) -> dict[int, Answer]:
        """Return the labels of the last check by id, or none if they are too few."""
        checked = sorted(e for e in self._store.answers.items() if e[1].source is Source.CHECK)
        return dict(checked[-self._rules.size :]) if len(checked) >= self._rules.least else {}


def rates(checked: dict[int, Answer]) -> dict[int, Rate]:
    """Return how often the mask was wrong, by the true class."""
    said = {v: [each.predicted for each in checked.values() if each.value == v] for v in DECIDED}
    return {v: Rate(len(each) - each.count(v), len(each)) for v, each in said.items()}
