"""The open questions: topping them up, and keeping the best in front."""

from collections.abc import Callable

import numpy as np

from terrain_al.session.learner import Learner
from terrain_al.session.pool import Pool
from terrain_al.session.progress import Terrain, has_settled
from terrain_al.session.questions import Chooser, make_chooser
from terrain_al.session.recipes import Recipe
from terrain_al.session.records import Query
from terrain_al.session.shots import Shot
from terrain_al.vision.windows import Box

_REMEMBERED = 50  # Answered questions that undo can ask again. Each holds its caller's tag.


class Agenda:
    """The questions of this run. One stays open until it is answered, whatever the pool does."""

    def __init__(self, recipe: Recipe, pool: Pool, learner: Learner) -> None:
        self._recipe, self._pool, self._learner = recipe, pool, learner
        self._asked: dict[int, Query] = {}
        self._open: list[int] = []
        self._chooser: tuple[int, Chooser] | None = None
        self._updated: tuple[int, int] | None = None
        self._progress: tuple[object, tuple[bool, bool]] = None, (False, False)

    @property
    def queries(self) -> list[Query]:
        """The open questions, best first."""
        return [self._asked[id_] for id_ in self._open]

    def close(self, ids: set[int]) -> None:
        """Take questions off the list."""
        for id_ in ids & self._asked.keys():
            self._asked[id_] = self._asked.pop(id_)  # To the end.
        self._open = [id_ for id_ in self._open if id_ not in ids]
        closed = [id_ for id_ in self._asked if id_ not in self._open]
        for id_ in closed[:-_REMEMBERED]:
            del self._asked[id_]

    def reopen(self, ids: list[int]) -> None:
        """Put recent questions of this run back at the front."""
        if back := [id_ for id_ in ids if id_ in self._asked]:
            self._open[:0] = back
            self._updated = self._state()

    def progress(self) -> tuple[bool, bool]:
        """Return whether the labels are enough, and whether the robot is on new terrain."""
        if self._pool.revision and self._progress[0] != (state := self._state()):
            pool, training = self._pool.windows(), self._learner.training
            new = Terrain(training).is_new_to(pool)
            self._progress = state, (not new and has_settled(pool, training), new)
        return self._progress[1]

    def update(self, register: Callable[[Shot, Box], int]) -> None:
        """Ask what the labels and the pool now call for. `register` gives a window its id."""
        state = self._state()
        if state == self._updated or not len(self._pool):
            return
        training, waiting = self._learner.training, self._learner.examples(self._open)
        terrain, allowed = Terrain(training), self._pool.unasked()
        count = self._recipe.config.batch_size - len(self._open)
        if urgent := terrain.is_new_to(pool := self._pool.windows()):
            new = allowed & terrain.is_new(pool.summaries)[:, None]
            if new.any():
                allowed = new
                # Open questions are never withdrawn, so new terrain may get one over the number.
                count = max(count, int(not terrain.is_new(waiting.summaries).any()))
        if count > 0:
            for row in self._choose().pick(count, allowed.ravel(), training, waiting):
                shot, box = self._pool.take(row)
                id_ = register(shot, box)
                in_frame = box.scaled(shot.shape, shot.frame_shape)
                self._asked[id_] = Query(id_, shot.number, *in_frame, shot.tag)
                self._open.append(id_)
        # Frames alone do not reorder the list: the operator may be looking at its first question.
        if count > 0 or self._updated is None or self._updated[0] != state[0]:
            waiting = self._learner.examples(self._open)
            order = self._choose().order(training, waiting)
            if urgent:
                order = order[np.argsort(~terrain.is_new(waiting.summaries[order]), kind='stable')]
            self._open = [self._open[index] for index in order]
        self._updated = state

    def _state(self) -> tuple[int, int]:
        return self._learner.training.revision, self._pool.revision

    def _choose(self) -> Chooser:
        if self._chooser is None or self._chooser[0] != self._pool.revision:
            self._chooser = self._pool.revision, make_chooser(self._recipe, self._pool.windows())
        return self._chooser[1]
