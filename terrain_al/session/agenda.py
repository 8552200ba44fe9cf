"""The open questions: topping them up, and keeping the best in front."""

from collections.abc import Iterable

import numpy as np

from terrain_al.features.describer import Examples
from terrain_al.session.config import Config
from terrain_al.session.learner import Learner
from terrain_al.session.pool import Pool
from terrain_al.session.questions import Situation
from terrain_al.session.recipes import Recipe
from terrain_al.session.records import NO_FRAME, Query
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
        self._progress: tuple[object, tuple[bool, bool]] = None, (False, False)
        self._first_run = not store.answers

    @property
    def queries(self) -> list[Query]:
        """The open questions, best first."""
        return list(self._open.values())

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

    def progress(self, *, frozen: bool) -> tuple[bool, bool]:
        """Return whether the labels are enough, and whether the robot is on new terrain."""
        if self._pool.revision and self._progress[0] != (state := self._state()):
            rules, pool, training = (
                self._recipe.progress,
                self._pool.arrays(),
                self._learner.training,
            )
            new = rules.on_new_terrain(pool, training)
            self._progress = state, (not new and rules.has_settled(pool, training), new)
        enough, new = self._progress[1]
        # While teaching has only just begun, all terrain is new, and that is no news.
        begun = self._first_run and self._store.history.length < self._recipe.progress.first_steps
        return enough, new and (frozen or not begun)

    def update(self) -> None:
        """Ask what the labels and the pool now call for."""
        state = self._state()
        if state == self._updated or not len(self._pool):
            return
        rules, pool, training = self._recipe.progress, self._pool.arrays(), self._learner.training
        waiting = self._learner.examples(list(self._open))
        allowed = self._pool.unasked() & ~self._pool.left_to_the_robot()
        count = self._config.batch_size - len(self._open)
        if urgent := rules.on_new_terrain(pool, training):
            new = allowed & rules.is_new(pool.summaries, training)[:, None]
            if new.any():
                allowed = new
                # Open questions are never withdrawn, so new terrain may get one over the number.
                count = max(count, int(not rules.is_new(waiting.summaries, training).any()))
        if count > 0 and allowed.any():
            self._ask(self.pick(count, allowed.ravel()))
        # Frames alone do not reorder the list: the operator may be looking at its first question.
        if count > 0 or self._updated is None or self._updated[0] != state[0]:
            queries, waiting = self.queries, self._learner.examples(list(self._open))
            order = self._recipe.asking.order(self._situation(waiting))
            if urgent:
                known = ~rules.is_new(waiting.summaries[order], training)
                order = order[np.argsort(known, kind='stable')]
            self._open = {queries[index].id: queries[index] for index in order}
        self._updated = state

    def pick(self, count: int, allowed: np.ndarray) -> list[int]:
        """Return the most informative of the allowed rows of the pool."""
        now = self._situation(self._learner.examples(list(self._open)))
        return self._recipe.asking.pick(count, self._pool.arrays(), allowed, now).tolist()

    def _ask(self, rows: list[int]) -> None:
        windows = [self._pool.window(row) for row in rows]
        ids = self._store.ask([(view.shot, box) for view, box in windows]) if rows else []
        self._pool.withdraw(rows)  # Only now, or a full disk would cost them.
        for id_, (view, box) in zip(ids, windows, strict=True):
            in_frame = box.scaled(view.shot.shape, view.shot.frame_shape)
            self._open[id_] = Query(id_, view.number, *in_frame, view.tag, view.shot.origin)

    def _situation(self, waiting: Examples) -> Situation:
        training = self._learner.training
        return Situation(self._config, self._recipe.trainer, training, waiting.descriptors)

    def _state(self) -> tuple[int, int]:
        return self._store.revision, self._pool.revision
