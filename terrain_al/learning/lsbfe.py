"""Batch feature extraction and its locality sensitive form.

J. Ding, C. Wen, G. Li and C. S. Chua, "Locality sensitive batch feature extraction for
high-dimensional data", Neurocomputing, 2015. The paper climbs criterion 3 by a gradient procedure;
the leading eigenvectors of S_b - mu S_w are that criterion's global optimum, and are used here.
"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import TransformerMixin

from terrain_al.errors import InputError
from terrain_al.learning.checks import check_choice, check_count, check_weight
from terrain_al.learning.estimator import Supervised
from terrain_al.learning.neighbours import blocks, nearest_neighbours


class BFE(TransformerMixin, Supervised):
    """The orthonormal projection W that makes tr(W^T S_b W) - mu tr(W^T S_w W) greatest.

    n_components: the features to extract; by default one fewer than there are classes, since no
        more than that can raise the criterion.
    mu: the weight of the within-class scatter.

    After `fit`: `components_` (n_components, d), which is W^T; `eigenvalues_`, each component's
    share of the criterion; `mean_` (d,), which `transform` subtracts; `classes_`.
    """

    def __init__(self, n_components: int | None = None, *, mu: float = 1.0):
        self.n_components = n_components
        self.mu = mu

    def fit(self, X: Any, y: Any) -> 'BFE':
        """Learn the projection from rows X (n, d) and their classes y (n,)."""
        check_weight('mu', self.mu, zero=True)
        X, y = self._training_data(X, y)
        classes, y, sizes = np.unique(y, return_inverse=True, return_counts=True)
        if len(classes) < 2:
            raise InputError('y has 1 class: label rows of at least two')
        n, d = X.shape
        count = min(len(classes) - 1, d) if self.n_components is None else self.n_components
        check_count('n_components', count)
        if count > d:
            raise InputError(f'n_components must be at most n_features={d}, not {count}')

        # Equation 2, as factors: S_b = between^T between, and S_w likewise.
        mean = X.mean(axis=0)
        means = np.stack([X[y == i].mean(axis=0) for i in range(len(classes))])
        between = (means - mean) * np.sqrt(sizes / n)[:, None]
        within = (self._local_means(X, y) - means[y]) / np.sqrt(n)
        self.eigenvalues_, self.components_ = _leading(between, within, self.mu, count)
        self.classes_, self.mean_ = classes, mean
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the (n, n_components) features of rows X (n, d), in X's float type."""
        X = self._new_data(X)
        return (X - self.mean_.astype(X.dtype)) @ self.components_.T.astype(X.dtype)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the names of the extracted features, for pipelines and data frames."""
        prefix = type(self).__name__.lower()
        return np.array([f'{prefix}{i}' for i in range(len(self.components_))], object)

    def _local_means(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return X


class LSBFE(BFE):
    """BFE whose within-class scatter is that of local means, not of the rows themselves.

    n_neighbors: the nearest rows of its own class that join a row's mean. With 0 this is BFE.
    t: a neighbour at distance r weighs exp(-r / t), and the row itself 1. By default it is the
        mean distance to the neighbours.
    metric: 'euclidean', or 'hamming' for the number of features that differ.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        mu: float = 1.0,
        n_neighbors: int = 3,
        t: float | None = None,
        metric: str = 'euclidean',
    ):
        super().__init__(n_components, mu=mu)
        self.n_neighbors = n_neighbors
        self.t = t
        self.metric = metric

    def _local_means(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        check_count('n_neighbors', self.n_neighbors, least=0)
        check_choice('metric', self.metric, ('euclidean', 'hamming'))
        if self.t is not None:
            check_weight('t', self.t)
        classes = [np.flatnonzero(y == i) for i in np.flatnonzero(np.bincount(y) > 1)]
        if not self.n_neighbors or not classes:
            return X
        search = _hamming if self.metric == 'hamming' else _euclidean
        found = [search(X[rows], min(self.n_neighbors, len(rows) - 1)) for rows in classes]
        t = self.t or np.concatenate([distances.ravel() for _, distances in found]).mean() or 1.0
        local = X.copy()
        for rows, (neighbours, distances) in zip(classes, found, strict=True):
            weights = np.exp(-distances / t)
            for column, weight in zip(neighbours.T, weights.T, strict=True):
                local[rows] += weight[:, None] * X[rows[column]]
            local[rows] /= 1 + weights.sum(axis=1, keepdims=True)
        return local


def _euclidean(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    neighbours = nearest_neighbours(X, k)
    return neighbours, np.stack([np.linalg.norm(X - X[c], axis=1) for c in neighbours.T], axis=1)


def _hamming(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    neighbours = np.empty((len(X), k), np.intp)
    for block in blocks(len(X), len(X)):
        shares = cdist(X[block], X, 'hamming')
        np.fill_diagonal(shares[:, block], np.inf)
        neighbours[block] = np.argsort(shares, axis=1, kind='stable')[:, :k]
    return neighbours, np.stack([(X[c] != X).sum(axis=1) for c in neighbours.T], axis=1)


def _leading(
    between: np.ndarray, within: np.ndarray, mu: float, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the greatest eigenvalues of S_b - mu S_w, and their eigenvectors as rows."""
    d = between.shape[1]
    basis = None
    if len(between) + len(within) + count < d:
        # The matrix is zero outside the factors' span. Zero beats its negative eigenvalues, so
        # the basis takes `count` directions from out there as well.
        basis = np.linalg.qr(np.concatenate([between, within, np.eye(count, d)]).T)[0]
        between, within = between @ basis, within @ basis
    values, vectors = np.linalg.eigh(between.T @ between - mu * (within.T @ within))
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    components = (vectors if basis is None else basis @ vectors).T
    signs = np.sign(components[np.arange(count), np.abs(components).argmax(axis=1)])
    return values, components * signs[:, None]
