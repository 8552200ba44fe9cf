"""The open questions: topping them up, and keeping the best in front."""

from collections.abc import Iterable

import numpy as np

from terrain_al.features.describer import Examples
from terrain_al.session.checking import Checker
from terrain_al.session.config import Config
from terrain_al.session.learner import Learner
from terrain_al.session.pool import Pool
from terrain_al.session.progress import Verdict
from terrain_al.session.questions import Situation
from terrain_al.session.recipes import Recipe
from terrain_al.session.records import NO_FRAME, Query
from terrain_al.session.training import Training
from terrain_al.store.store import Store

_REMEMBERED = 50  # Answered questions that undo can ask again. Each holds its caller's tag.


class Agenda:
    """The questions of this run. One stays open until it is answered, whatever the pool does."""

    def __init__(
        self, recipe: Recipe, config: Config, pool: Pool, learner: Learner, store: Store
    ) -> None:
        self._recipe, self._config = recipe, config
        self._pool, self._learner, self._store = pool, learner, store
        self._open: dict[int, Query] = {}  # Best first.
        self._closed: dict[int, Query] = {}  # Oldest first.
        self._updated: tuple[int, int] | None = None
        self._progress: tuple[object, Verdict] = None, Verdict()
        self._enough_with: Training | None = None
        self.checker = Checker(recipe.checking, pool, store)
        self._first_run = not store.answers

    @property
    def queries(self) -> list[Query]:
        """The open questions, best first."""
        return list(self._open.values())

    @property
    def checking(self) -> int:
        """How many questions are left of the check that is under way."""
        return self.checker.to_draw + sum(query.check for query in self._open.values())

    def check(self) -> None:
        """Start a check, unless one is under way."""
        if not self.checking:
            self.checker.start(self._learner.training.model, asked_for=True)
            self._updated = None

    def close(self, ids: Iterable[int]) -> None:
        """Take questions off the list."""
        self._closed |= {id_: self._open.pop(id_) for id_ in ids if id_ in self._open}
        self._closed = dict(list(self._closed.items())[-_REMEMBERED:])

    def recall(self, ids: Iterable[int]) -> None:
        """Let `reopen` ask these questions from the file, if their frames are no longer known."""
        for id_ in ids:
            self._closed.setdefault(id_, Query(id_, NO_FRAME, *self._store.windows[id_].box))

    def reopen(self, ids: Iterable[int]) -> None:
        """Put recent questions of this run back at the front."""
        if back := {id_: self._closed.pop(id_) for id_ in ids if id_ in self._closed}:
            self._open = back | self._open
            self._updated = self._state()

    def progress(self, *, frozen: bool) -> Verdict:
        """Return where teaching stands."""
        if self._pool.revision and self._progress[0] != (state := self._state()):
            pool, training = self._pool.arrays(), self._learner.training
            verdict = self._recipe.progress.judge(
                pool, training, self.checker.latest(), self._enough_with
            )
            self._progress, self._enough_with = (
                (state, verdict),
                training if verdict.enough else None,
            )
        verdict = self._progress[1]
        # While teaching has only just begun, all terrain is new, and that is no news.
        begun = self._first_run and self._store.history.length < self._recipe.progress.first_steps
        return Verdict() if begun and not frozen and verdict.new_terrain else verdict

    def update(self) -> None:
        """Ask what the labels and the pool now call for."""
        state = self._state()
        if state == self._updated or not len(self._pool):
            return
        rules, pool, training = self._recipe.progress, self._pool.arrays(), self._learner.training
        urgent = rules.on_new_terrain(pool, training)
        drawn = self._draw_checks(training.model.ready and not urgent)
        waiting = self._learner.examples(list(self._open))
        allowed = self._pool.unasked()
        if not training.model.kinds:  # The robot cannot tell one kind from another.
            allowed &= ~self._pool.left_to_the_robot()
        count = self._config.batch_size - len(self._open)
        if urgent:
            new = allowed & rules.is_new(pool.summaries, training)[:, None]
            if new.any():
                allowed = new
                # Open questions are never withdrawn, so new terrain may get one over the number.
                count = max(count, int(not rules.is_new(waiting.summaries, training).any()))
        if count > 0 and allowed.any():
            self._ask(self.pick(count, allowed.ravel()))
        # Frames alone do not reorder the list: the operator may be looking at its first question.
        if count > 0 or drawn or self._updated is None or self._updated[0] != state[0]:
            self._reorder(urgent)
        self._updated = state

    def pick(self, count: int, allowed: np.ndarray) -> list[int]:
        """Return the most informative of the allowed rows of the pool."""
        now = self._situation(self._learner.examples(list(self._open)))
        return self._recipe.asking.pick(count, self._pool.arrays(), allowed, now).tolist()

    def _draw_checks(self, possible: bool) -> bool:
        """Give the free places to a check, if one is under way or due. Tell whether any was."""
        checker, before = self.checker, len(self._open)
        if not possible:
            checker.put_off()
        elif not self.checking and checker.is_due() and not self.progress(frozen=False).enough:
            checker.start(self._learner.training.model)
        # Its first question may be one over the number.
        while checker.to_draw and (
            len(self._open) < self._config.batch_size or self.checking == checker.to_draw
        ):
            if (row := checker.draw(self._config.seed)) is not None:
                checker.asked(*self._ask([row], check=True))
        return len(self._open) > before

    def _reorder(self, urgent: bool) -> None:
        """Put the best in front, but before them new terrain if it is `urgent`, or else a check."""
        queries, waiting = self.queries, self._learner.examples(list(self._open))
        first = np.array([query.check for query in queries], bool)
        if urgent:
            first = self._recipe.progress.is_new(waiting.summaries, self._learner.training)
        order = self._recipe.asking.order(self._situation(waiting))
        order = order[np.argsort(~first[order], kind='stable')]
        self._open = {queries[index].id: queries[index] for index in order}

    def _ask(self, rows: list[int], *, check: bool = False) -> list[int]:
        windows = [self._pool.window(row) for row in rows]
        ids = self._store.ask([(view.shot, box) for view, box in windows]) if rows else []
        self._pool.withdraw(rows)  # Only now, or a full disk would cost them.
        for id_, (view, box) in zip(ids, windows, strict=True):
            in_frame = box.scaled(view.shot.shape, view.shot.frame_shape)
            self._open[id_] = Query(id_, view.number, *in_frame, view.tag, view.shot.origin, check)
        return ids

    def _situation(self, waiting: Examples) -> Situation:
        training = self._learner.training
        return Situation(self._config, self._recipe.trainer, training, waiting.descriptors)

    def _state(self) -> tuple[int, int]:
        return self._store.revision, self._pool.revision
