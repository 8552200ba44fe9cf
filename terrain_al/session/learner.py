"""From the labels in a store to a model. Nothing else goes into it, so a restart gives the same."""

import contextlib
from collections.abc import Sequence

import numpy as np

from terrain_al.errors import StoreError
from terrain_al.session.recipes import Examples, Recipe
from terrain_al.session.store import Store
from terrain_al.vision.classes import GROUND, UNKNOWN
from terrain_al.vision.model import Model


class Learner:
    """Keeps the examples of a store's windows, and the model of its present labels."""

    def __init__(self, recipe: Recipe, store: Store) -> None:
        self._recipe, self._store = recipe, store
        self._examples = store.cached_examples(recipe.version)
        self._trained: Training | None = None

    @property
    def training(self) -> 'Training':
        """What the present labels give."""
        if self._trained is None or self._trained.revision != self._store.revision:
            store = self._store
            ids = sorted(store.answers)
            answers = np.array([store.answers[id_] for id_ in ids], int)
            asked = np.array([store.windows[id_].asked for id_ in ids], bool)
            labels = self.examples(ids)
            self._trained = Training(
                self._recipe, store.revision, ids, answers, asked, labels, store.has_colour()
            )
        return self._trained

    def examples(self, ids: Sequence[int]) -> Examples:
        """Return the examples of stored windows, computing from their pixels those not met yet."""
        windows, picture = self._store.windows, self._store.picture
        new = {
            id_: self._recipe.example(picture(windows[id_].picture), windows[id_].box)
            for id_ in ids
            if id_ not in self._examples
        }
        if new:
            self._examples |= new
            with contextlib.suppress(StoreError):  # They only save time at the next start.
                self._store.cache_examples(self._recipe.version, new.items())
        rows = [self._examples[id_] for id_ in ids]
        return self._recipe.unpack(np.array(rows) if rows else np.zeros((0, 0), np.float32))


class Training:
    """A set of labels, the model that they give, and how far each disagrees with the rest."""

    def __init__(
        self,
        recipe: Recipe,
        revision: int,
        ids: list[int],
        answers: np.ndarray,
        asked: np.ndarray,
        labels: Examples,
        colour: bool,
    ) -> None:
        self.revision, self.labels, self.answers = revision, labels, answers
        self._recipe, self._asked, self._colour = recipe, asked, colour
        self._decided = np.flatnonzero(answers != UNKNOWN)
        self.model, margins = self._fit(self._decided)
        doubts = (1 - np.tanh(margins)) / 2
        self.doubts = {
            ids[i]: float(doubt) for i, doubt in zip(self._decided, doubts, strict=False)
        }

    def model_before(self, count: int) -> Model:
        """Return the model without the last `count` ground or obstacle labels."""
        return self._fit(self._decided[:-count])[0]

    def _fit(self, used: np.ndarray) -> tuple[Model, np.ndarray]:
        signs = np.where(self.answers[used] == GROUND, 1, -1)
        if len(set(signs)) < 2:
            config = self._recipe.config
            return Model(config.body, self._colour, drivable=config.recipe != 'paper'), np.zeros(0)
        labels = Examples(*(part[used] for part in self.labels))
        return self._recipe.train(labels, signs, self._asked[used], self._colour)
