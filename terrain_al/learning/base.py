"""What all selectors share: scikit-learn's parameter protocol, and one call."""

import abc
import dataclasses
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.learning.checks import as_finite, as_rows, check_count
from terrain_al.learning.neighbours import earlier_copies
from terrain_al.settings import refuse_unknown


@dataclasses.dataclass
class Pool:
    """The checked arguments of one call, with the rows in float64."""

    X: np.ndarray  # (m, d)
    labelled: np.ndarray  # (n, d)
    decision: np.ndarray | None  # (m,)
    allowed: np.ndarray  # (m,), false for the rows that are labelled


@dataclasses.dataclass(eq=False)
class Selector(abc.ABC):
    """Chooses the rows to label. `sklearn.base.clone` works, yet scikit-learn is not imported."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **params: Any) -> 'Selector':
        """Change some of the constructor's arguments, and return self."""
        refuse_unknown(params, self.get_params())
        vars(self).update(params)
        return self

    def select(self, X: Any, k: int, labelled: Any = None, decision: Any = None) -> np.ndarray:
        """Return the indices of min(k, m) different rows of X, in the order picked.

        X: (m, d), the pool.
        labelled: (n, d), the rows of earlier answers. They need not be in X; for each that is,
            the first equal row of X comes after all others.
        decision: (m,), a classifier's decision value for each row. Only `Margin` uses it.
        """
        check_count('k', k, least=0)
        self._check_params()
        pool = _checked(X, labelled, decision)
        count = min(k, int(pool.allowed.sum()))
        picks = self._pick(pool, count) if count else np.empty(0, np.intp)
        return np.concatenate([picks, np.flatnonzero(~pool.allowed)])[:k]

    def _check_params(self) -> None:  # noqa: B027
        """Raise an InputError for a parameter that is out of range."""

    @abc.abstractmethod
    def _pick(self, pool: Pool, k: int) -> np.ndarray:
        """Return the indices of k allowed rows; there are that many."""


def _checked(X: Any, labelled: Any, decision: Any) -> Pool:
    X = as_rows('X', X)
    precision = X.dtype
    X = X.astype(np.float64, copy=False)  # Under a small lambda2, float32 cannot rank the gains.
    if decision is not None:
        decision = as_finite('decision', decision)
        if decision.shape != (len(X),):
            raise InputError(f'decision must have the shape {(len(X),)}, not {decision.shape}')
    labelled = as_finite('labelled', [] if labelled is None else labelled)
    if not labelled.size:
        return Pool(X, X[:0], decision, np.ones(len(X), bool))
    if labelled.shape[1:] != X.shape[1:]:
        raise InputError(
            f'labelled must be feature rows of the shape (n, {X.shape[1]}), not {labelled.shape}'
        )
    labelled = labelled.astype(precision).astype(np.float64)
    # The jth copy of a row in X is labelled if at least j labelled rows are equal to it.
    in_pool = earlier_copies(X)
    in_labelled = earlier_copies(np.concatenate([labelled, X]))[len(labelled) :] - in_pool
    return Pool(X, labelled, decision, in_pool >= in_labelled)
