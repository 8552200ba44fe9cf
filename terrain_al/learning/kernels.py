"""The kernels of Gu and Jin, and the feature rows that turn a kernel design into a linear one.

With K = U S U^T, give point i the row |S|^(-1/2) U^T u_i, u_i being its column of K. In that basis
P_0 of equation 28 is H_0 of equation 17, and v^T P^-1 v of equation 30 is z^T H^-1 z of equation
20. Directions with S = 0 are left out, which is the pseudo-inverse where P is singular. Where K is
indefinite, lambda2 K is no norm, and |S| makes it lambda2 |K|; the other terms are unchanged.
"""

import dataclasses

import numpy as np

from terrain_al.errors import InputError
from terrain_al.learning.distances import gaussian
from terrain_al.learning.neighbours import blocks

_ZERO = 1e-12  # Eigenvalues under this share of the largest are rounding.


@dataclasses.dataclass(frozen=True)
class Kernel:
    """exp(-|x - y|^2 / sigma^2), (1 + <x, y>)^degree or tanh(<x, y> + alpha), by name."""

    name: str
    sigma: float = 1.0
    degree: int = 2
    alpha: float = 0.0

    def __call__(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """Return the (len(X), len(Y)) kernel matrix."""
        if self.name == 'sigmoid':
            return np.tanh(X @ Y.T + self.alpha)
        if self.name == 'polynomial':
            with np.errstate(over='ignore'):
                matrix = (1 + X @ Y.T) ** self.degree
            if np.abs(matrix).max(initial=0) > float(np.finfo(matrix.dtype).max) ** (1 / 3):
                raise InputError('the polynomial kernel overflows: scale X down or lower degree')
            return matrix
        centre = Y.mean(axis=0)  # Far from the origin, the distances would lose their digits.
        return gaussian((X - centre) / self.sigma, (Y - centre) / self.sigma)


def typical_distance(X: np.ndarray) -> float:
    """Return the root mean square distance between rows, or 1 if they are all the same."""
    return float(np.sqrt(2 * (X - X[0]).var(axis=0, dtype=np.float64).sum())) or 1.0


def kernel_rows(kernel: Kernel, X: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Return X's feature rows (m, r) in the span of the landmarks, r being at most their number.

    This is the Nystroem map, in float64. It is exact when the landmarks are all of X.
    """
    X, landmarks = X.astype(np.float64, copy=False), landmarks.astype(np.float64, copy=False)
    values, vectors = np.linalg.eigh(kernel(landmarks, landmarks))
    sizes = np.abs(values)
    kept = sizes > _ZERO * sizes.max()
    basis = vectors[:, kept] / np.sqrt(sizes[kept]) if kept.any() else np.zeros((len(sizes), 1))
    rows = np.empty((len(X), basis.shape[1]))
    for block in blocks(len(X), len(landmarks), least=256):
        rows[block] = kernel(X[block], landmarks) @ basis
    return rows
