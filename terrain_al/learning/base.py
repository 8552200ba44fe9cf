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
class Candidates:
    """The checked arguments of one call, with the rows in float64."""

    X: np.ndarray  # (m, d)
    weights: np.ndarray  # (m,)
    allowed: np.ndarray  # (m,), false for the rows that are labelled
    decision: np.ndarray | None  # (m,)
    labelled: np.ndarray  # (n, d)
    labelled_weights: np.ndarray  # (n,)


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

    def select(
        self,
        X: Any,
        k: int,
        labelled: Any = None,
        decision: Any = None,
        *,
        weights: Any = None,
        labelled_weights: Any = None,
    ) -> np.ndarray:
        """Return the indices of min(k, m) different rows of X, in the order picked.

        X: (m, d), the pool.
        labelled: (n, d), the rows of earlier answers. They need not be in X; for each that is,
            the first equal row of X comes after all others.
        decision: (m,), a classifier's decision value for each row. Only `Margin` uses it.
        weights, labelled_weights: (m,) and (n,), from 0 up; 1 by default. In a design, a row z of
            weight w adds w z z^T to the information matrix. Only the designs use them.
        """
        check_count('k', k, least=0)
        self._check_params()
        X, labelled = _checked_rows(X, labelled)
        pool = Candidates(
            X,
            _checked_weights('weights', weights, len(X)),
            _unlabelled(X, labelled),
            None if decision is None else _per_row('decision', decision, len(X)),
            labelled,
            _checked_weights('labelled_weights', labelled_weights, len(labelled)),
        )
        count = min(k, int(pool.allowed.sum()))
        picks = self._pick(pool, count) if count else np.empty(0, np.intp)
        return np.concatenate([picks, np.flatnonzero(~pool.allowed)])[:k]

    @abc.abstractmethod
    def _pick(self, pool: Candidates, k: int) -> np.ndarray:
        """Return the indices of k allowed rows; there are that many."""

    def _check_params(self) -> None:  # noqa: B027
        """Raise an InputError for a parameter that is out of range."""


def _checked_rows(X: Any, labelled: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return both in float64: under a small lambda2, float32 cannot rank the gains."""
    X, labelled = as_rows('X', X), as_finite('labelled', [] if labelled is None else labelled)
    if not labelled.size:
        labelled = X[:0]
    elif labelled.shape[1:] != X.shape[1:]:
        raise InputError(
            f'labelled must be feature rows of the shape (n, {X.shape[1]}), not {labelled.shape}'
        )
    return X.astype(np.float64, copy=False), labelled.astype(X.dtype).astype(np.float64)


def _unlabelled(X: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """The jth copy of a row in X is labelled if at least j labelled rows are equal to it."""
    if not len(labelled):
        return np.ones(len(X), bool)
    in_pool = earlier_copies(X)
    return in_pool >= earlier_copies(np.concatenate([labelled, X]))[len(labelled) :] - in_pool


def _per_row(name: str, values: Any, count: int) -> np.ndarray:
    array = as_finite(name, values)
    if array.shape != (count,):
        raise InputError(f'{name} must have the shape {(count,)}, not {array.shape}')
    return array


def _checked_weights(name: str, values: Any, count: int) -> np.ndarray:
    weights = np.ones(count) if values is None else _per_row(name, values, count)
    if (weights < 0).any():
        raise InputError(f'{name} must be 0 or more, not {weights.min():g}')
    return weights
