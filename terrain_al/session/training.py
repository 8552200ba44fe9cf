"""One set of labels and what it gives."""

import dataclasses
from collections.abc import Callable

import numpy as np

from terrain_al.classes import GROUND, UNKNOWN
from terrain_al.features.describer import Examples
from terrain_al.model.base import Model
from terrain_al.model.trainer import Labels
from terrain_al.store.records import Answer, Source

_INSISTED = (Source.POINTED, Source.PAINTED)


@dataclasses.dataclass(frozen=True, eq=False)
class Training:
    """Labels in the order of their ids, their model, and how far each disagrees with the rest."""

    ids: np.ndarray
    examples: Examples
    values: np.ndarray
    model: Model
    doubts: dict[int, float]
    _decided: Labels
    _fit: Callable[[Labels], tuple[Model, np.ndarray]]

    @classmethod
    def of(
        cls,
        answers: dict[int, Answer],
        examples: Examples,
        fit: Callable[[Labels], tuple[Model, np.ndarray]],
    ) -> 'Training':
        """Train on the answers, by window id, which `examples` describe."""
        values = np.array([answer.value for answer in answers.values()], int)
        insisted = np.array([answer.source in _INSISTED for answer in answers.values()], bool)
        rows = np.flatnonzero(values != UNKNOWN)
        decided = Labels(examples, np.where(values == GROUND, 1, -1), insisted).of(rows)
        model, margins = fit(decided)
        ids = np.array(list(answers), int)
        doubts = dict(zip(ids[rows].tolist(), ((1 - np.tanh(margins)) / 2).tolist(), strict=False))
        return cls(ids, examples, values, model, doubts, decided, fit)

    def model_before(self, count: int) -> Model:
        """Return the model without the last `count` labels that were trained on."""
        return self._fit(self._decided.of(np.arange(len(self._decided.signs) - count)))[0]
