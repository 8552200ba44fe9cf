"""Optimal designs: NPDOD and those that it is compared with.

Y. Gu and Z. Jin, "Neighborhood preserving D-optimal design for active learning and its application
to terrain classification", 2012. The designs differ only in the prior and the criterion that they
hand to the engine.
"""

import dataclasses
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.learning.base import Candidates, Selector
from terrain_al.learning.checks import (
    as_finite,
    as_generator,
    check_choice,
    check_count,
    check_weight,
)
from terrain_al.learning.engine import sequential_design
from terrain_al.learning.graph import (
    laplacian_penalty,
    reconstruction_penalty,
    reconstruction_weights,
)
from terrain_al.learning.kernels import Kernel, kernel_rows, typical_distance
from terrain_al.learning.names import CRITERIA, KERNELS
from terrain_al.learning.neighbours import nearest_neighbours

MAX_EXACT = 3000  # Rows. The exact kernel form takes m^3 time and several m-by-m arrays.
_SPELLINGS = {'rbf': 'gaussian', 'poly': 'polynomial'}  # scikit-learn's.


@dataclasses.dataclass(eq=False)
class OptimalDesign(Selector):
    """Classical optimal design, which sees only the measured rows: its prior is lambda2 I.

    lambda2: the ridge, above 0.
    kernel: 'linear', or 'gaussian', 'polynomial' or 'sigmoid' for equations 22 to 31.
    criterion: 'D', 'A', 'E', 'G' or 'I'; see `sequential_design`.
    sigma, degree, alpha: the kernels' constants. sigma defaults to the root mean square distance
        between the pool's rows.
    n_components: None for the exact kernel form, or the number of landmarks of the low-rank form.
    graph_size: None, or the number of rows on which a graph term is estimated, for speed.
    random_state: the seed or generator that draws the landmarks and those rows.
    """

    lambda2: float = 1e-3
    kernel: str = 'linear'
    _: dataclasses.KW_ONLY
    criterion: str = 'D'
    sigma: float | None = None
    degree: int = 2
    alpha: float = 0.0
    n_components: int | None = None
    graph_size: int | None = None
    random_state: Any = 0

    def _check_params(self) -> None:
        check_weight('lambda2', self.lambda2)
        check_choice('criterion', self.criterion, CRITERIA)
        check_choice('kernel', self.kernel, (*KERNELS, *_SPELLINGS))
        check_count('degree', self.degree)
        as_finite('alpha', self.alpha)
        if self.sigma is not None:
            check_weight('sigma', self.sigma)
        for name in ('n_components', 'graph_size'):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))

    def _pick(self, pool: Candidates, k: int) -> np.ndarray:
        X, rng = pool.X, as_generator(self.random_state)
        rows, measured = X, pool.labelled
        if self.kernel != 'linear':
            rows, measured = np.split(self._kernel_rows(pool, rng), [len(X)])
        size = min(self.graph_size or len(X), len(X))
        some = rng.choice(len(X), size, replace=False) if size < len(X) else slice(None)
        penalty = len(X) / size * self._penalty(X[some], rows[some])
        return sequential_design(
            rows * np.sqrt(pool.weights)[:, None],
            penalty + self.lambda2 * np.eye(len(penalty)),
            k,
            measured=measured * np.sqrt(pool.labelled_weights)[:, None],
            criterion=self.criterion,
            allowed=pool.allowed,
        )

    def _penalty(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return what the prior holds besides the ridge."""
        return np.zeros((rows.shape[1],) * 2)

    def _kernel_rows(self, pool: Candidates, rng: np.random.Generator) -> np.ndarray:
        landmarks = points = np.concatenate([pool.X, pool.labelled])
        if self.n_components is not None and self.n_components < len(points):
            landmarks = points[rng.permutation(len(points))[: self.n_components]]
        if len(landmarks) > MAX_EXACT:
            raise InputError(
                f'the exact kernel form takes at most {MAX_EXACT} rows, not {len(landmarks)}: '
                'use the low-rank form, with n_components=256 for example'
            )
        name = _SPELLINGS.get(self.kernel, self.kernel)
        sigma = self.sigma or typical_distance(pool.X)
        return kernel_rows(Kernel(name, sigma, self.degree, self.alpha), points, landmarks)


@dataclasses.dataclass(eq=False, kw_only=True)
class TED(OptimalDesign):
    """Transductive experimental design (Yu, Bi and Tresp, 2006), in its sequential form.

    It lowers the pool's summed prediction variance, so it is the I criterion; lambda2 is their mu.
    """

    criterion: str = 'I'


@dataclasses.dataclass(eq=False)
class _Neighbourhood:
    """A class of their own puts these two first among the constructor's arguments."""

    n_neighbors: int = 10
    lambda1: float = 1e-5


@dataclasses.dataclass(eq=False)
class _GraphDesign(OptimalDesign, _Neighbourhood):
    """A design whose prior also holds lambda1 times a penalty from the pool's graph."""

    def _check_params(self) -> None:
        super()._check_params()
        check_count('n_neighbors', self.n_neighbors)
        check_weight('lambda1', self.lambda1, zero=True)


class NPDOD(_GraphDesign):
    """Neighbourhood preserving D-optimal design: Table 1, with the prior of equation 17.

    n_neighbors: p, the rows from which each row is rebuilt. With a kernel too, they are found
        and weighted among the rows of X, as equation 6 says.
    lambda1: the weight of X^T M X as in equation 10, where equation 9 has half of it.
    The other parameters are those of `OptimalDesign`.
    """

    def _penalty(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        graph = reconstruction_weights(X, self.n_neighbors)
        return self.lambda1 * reconstruction_penalty(rows, graph)


class LapRDD(_GraphDesign):
    """Laplacian regularised D-optimal design (He, 2010): NPDOD with X^T L X for X^T M X."""

    def _penalty(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.lambda1 * laplacian_penalty(rows, nearest_neighbours(X, self.n_neighbors))
