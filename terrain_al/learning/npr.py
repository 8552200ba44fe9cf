"""Neighbourhood preserving regression (Lu and Zhao, 2011), as Gu and Jin's section 2.2 has it."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin

from terrain_al.errors import InputError
from terrain_al.learning.checks import check_count, check_weight
from terrain_al.learning.estimator import Supervised
from terrain_al.learning.graph import reconstruction_penalty, reconstruction_weights

UNLABELLED = -1


class NPR(ClassifierMixin, Supervised):
    """A linear classifier that also learns from the rows whose y is -1.

    It is equation 10, fitted to +1 for a class and -1 for the rest; lambda2=0 gives equation 8.
    fit_intercept adds a constant feature, which the paper has not; the rest are as in `NPDOD`.

    After `fit`: `classes_`, `intercept_` and `coef_`: (1, d) for two classes, else (n_classes, d).
    """

    def __init__(
        self,
        n_neighbors: int = 10,
        lambda1: float = 1e-5,
        lambda2: float = 1e-3,
        *,
        fit_intercept: bool = True,
    ):
        self.n_neighbors = n_neighbors
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> 'NPR':
        """Learn from all rows X (m, d) and from y (m,), which is -1 where the class is unknown."""
        check_count('n_neighbors', self.n_neighbors)
        check_weight('lambda1', self.lambda1, zero=True)
        check_weight('lambda2', self.lambda2, zero=True)
        X, y = self._training_data(X, y)
        labelled = y.astype(object) != UNLABELLED
        classes = np.unique(y[labelled])
        if len(classes) < 2:
            raise InputError(
                f'y has {len(classes)} class(es) besides -1, which means unlabelled: '
                'label rows of at least two'
            )
        W = reconstruction_weights(X, self.n_neighbors)
        X = np.c_[X, np.full(len(X), float(self.fit_intercept))]
        Z = X[labelled]
        Y = np.where(y[labelled, None] == (classes[1:] if len(classes) == 2 else classes), 1, -1)
        penalty = reconstruction_penalty(X, W)
        H = Z.T @ Z + self.lambda1 * penalty + self.lambda2 * np.eye(X.shape[1])
        weights = np.linalg.lstsq(H, Z.T @ Y, rcond=None)[0]
        self.classes_, self.coef_, self.intercept_ = classes, weights[:-1].T, weights[-1]
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return w^T x: (n,) in favour of the second of two classes, else (n, n_classes)."""
        scores = self._new_data(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row of X (n, d)."""
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]
