"""From the labels in a store to a model. Nothing else goes into it, so a restart gives the same."""

import collections
import dataclasses
import functools
import hashlib
from collections.abc import Sequence

import numpy as np

from terrain_al.features.describer import Examples
from terrain_al.kinds import parse_kinds
from terrain_al.model.base import Model
from terrain_al.model.trainer import Labels
from terrain_al.session.config import MODEL_SETTINGS, Config
from terrain_al.session.recipes import Recipe
from terrain_al.session.training import Training
from terrain_al.store.records import Answer
from terrain_al.store.store import Store


class Learner:
    """Keeps the examples of a store's windows, and the model of its present labels."""

    def __init__(self, recipe: Recipe, config: Config, store: Store) -> None:
        self._recipe, self._config, self._store = recipe, config, store
        self._describer = recipe.trainer.describer
        features, summary = self._describer.sizes
        self._splits, self._size = [features, features + 2], features + 2 + summary
        self._examples = store.cached_examples(self._describer.version, self._size)
        self._unsaved: list[int] = []
        self._trained: tuple[int, Training] | None = None

    @property
    def blank(self) -> Model:
        """The model that knows nothing, and so calls nothing ground."""
        colour = self._store.has_colour()
        body, kinds = self._config.body, parse_kinds(self._config.kinds)
        return Model(self._describer, body, colour, self._recipe.drivable, kinds, None)

    @property
    def training(self) -> Training:
        """What the present labels give."""
        if self._trained is None or self._trained[0] != self._store.revision:
            answers = self._store.all_answers()
            examples = self.examples(list(answers))
            fit = functools.partial(self._fit, self._with_sorter(answers, examples))
            training = Training.of(answers, examples, fit)
            self._trained = self._store.revision, training
        return self._trained[1]

    def configure(self, config: Config) -> None:
        """Train with these settings from now on."""
        self._config, self._trained = config, None

    def fingerprint(self) -> str:
        """Return a digest of all that the model depends on. It is the same on every computer."""
        labels = [
            (self._store.windows[id_], answer.value, answer.source.value, answer.kind)
            for id_, answer in self._store.all_answers().items()
        ]
        settings = [self._config.comparable(name) for name in MODEL_SETTINGS]
        parts = (
            self._describer.version,
            self._recipe.trainer,
            self._recipe.sorting,
            settings,
            labels,
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def examples(self, ids: Sequence[int]) -> Examples:
        """Return the examples of stored windows. Each picture with new ones is described once."""
        windows, new = self._store.windows, collections.defaultdict(list)
        for id_ in ids:
            if id_ not in self._examples:
                new[windows[id_].picture].append(id_)
        for picture, group in new.items():
            boxes = [windows[id_].box for id_ in group]
            parts = self._describer.examples(self._store.picture(picture), boxes)
            self._examples |= zip(group, np.hstack(parts).astype(np.float32), strict=True)
            self._unsaved += group
        rows = np.array([self._examples[id_] for id_ in ids], np.float32)
        return Examples(*np.split(rows.reshape(-1, self._size), self._splits, axis=1))

    def backlog(self) -> int:
        """Return how many pictures must be described before there is a model."""
        new = self._store.all_answers().keys() - self._examples.keys()
        return len({self._store.windows[id_].picture for id_ in new})

    def save_examples(self) -> None:
        """Leave the examples computed so far in the file, so that the next start is quick."""
        if unsaved := self._unsaved:
            self._unsaved = []
            windows = self._store.windows  # The robot's own labels come and go.
            self._examples = {id_: row for id_, row in self._examples.items() if id_ in windows}
            rows = ((id_, self._examples[id_]) for id_ in unsaved if id_ in windows)
            self._store.cache_examples(self._describer.version, rows)

    def _with_sorter(self, answers: dict[int, Answer], examples: Examples) -> Model:
        """Return the blank model, with a sorter if any answer names a kind."""
        blank = self.blank
        known = {name: blank.kinds.words.index(name) for name in blank.kinds.names}
        ids = np.array([known.get(answer.kind, 0) for answer in answers.values()])
        if not ids.any():
            return blank
        sorter = self._recipe.sorting.train(
            examples.descriptors[ids > 0], ids[ids > 0], self._recipe.trainer.scale
        )
        return dataclasses.replace(blank, sorter=sorter)

    def _fit(self, blank: Model, labels: Labels) -> tuple[Model, np.ndarray]:
        if len(set(labels.signs)) < 2:
            return blank, np.zeros(0)
        config = self._config
        return self._recipe.trainer.train(
            labels, blank, svm_c=config.svm_c, projection=config.projection
        )
