"""The sequential engine that every optimal design shares.

A design is a prior information matrix and a criterion. Each step picks the row z for which
H + z z^T does best by the criterion, H being the prior plus z z^T of all rows measured so far:
equations 16 to 21 and Table 1 of Gu and Jin.
"""

import numpy as np

from terrain_al.learning.checks import check_choice
from terrain_al.learning.names import CRITERIA
from terrain_al.learning.neighbours import blocks

# Scores this close, relatively, are a tie: BLAS rounds even equal rows differently.
_TIE = {4: 1e-5, 8: 1e-9}  # By the size of the rows' floats.
# How far updates may shrink a score before it has lost too many digits and is computed afresh.
_SHRINK = {4: 10, 8: 1e5}


def sequential_design(
    rows: np.ndarray,
    prior: np.ndarray,
    k: int,
    *,
    measured: np.ndarray | None = None,
    criterion: str = 'D',
    reference: np.ndarray | None = None,
    allowed: np.ndarray | None = None,
) -> np.ndarray:
    """Return the indices of k rows, or of all that are allowed, in the order picked.

    rows: (m, d) finite candidates, float32 or float64; all work of size m is done in that type.
    prior: (d, d), positive definite. measured: (n, d) rows that are in the design already.
    criterion: what to make least, of the covariance C = H^-1:
        D its determinant, A its trace, E its largest eigenvalue within the rows' span,
        G the largest x^T C x of any row, I the trace of C @ reference.
    reference: (d, d), for I; by default rows^T rows, which makes I the sum of x^T C x.
    allowed: (m,) booleans, the rows that may be picked; by default all.

    After set-up a pick costs O(m d) for D, A and I. Ties under E and G go to the best row by D,
    and all other ties to the lower index.
    """
    check_choice('criterion', criterion, CRITERIA)
    free = np.ones(len(rows), bool) if allowed is None else allowed.copy()
    picks = np.empty(min(k, int(free.sum())), np.intp)
    if not len(picks):
        return picks
    information = prior.astype(np.float64)
    if measured is not None:
        information += _gram(measured)
    if criterion == 'E':
        rows, information = _within_span(rows, information)
    if criterion == 'A':
        reference = np.eye(len(prior))
    elif criterion != 'I':
        reference = None
    elif reference is None:
        reference = rows.T @ rows

    state = _Whitened(rows, information, reference)
    for step in range(len(picks)):
        if step:
            information += _gram(rows[picks[step - 1], None])
            if criterion in 'EG' or not state.update(int(picks[step - 1]), free):
                state = _Whitened(rows, information, reference)
        best = _BEST[criterion](state, free) if criterion in _BEST else free
        picks[step] = np.argmax(_near_top(state.gain(), best, state.tie))
        free[picks[step]] = False
    return picks


def _gram(rows: np.ndarray) -> np.ndarray:
    rows = rows.astype(np.float64, copy=False)
    return rows.T @ rows


def _near_top(scores: np.ndarray, among: np.ndarray, tie: float) -> np.ndarray:
    scores = np.where(among, scores, -np.inf)
    top = scores.max()
    return scores >= top - tie * abs(top)


def _spectrum(information: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return eigenvalues, ascending and kept positive in spite of rounding, and eigenvectors."""
    values, vectors = np.linalg.eigh(information)
    return np.maximum(values, values[-1] * np.finfo(float).eps), vectors


def _within_span(rows: np.ndarray, information: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Drop the directions that no row measures: their variance would make every pick a tie.

    Histograms always have some, since each channel's bins have the same sum.
    """
    extent, basis = np.linalg.eigh(_gram(rows))
    basis = basis[:, extent >= extent[-1] * 1e-12]
    values, vectors = _spectrum(information)
    values, vectors = _spectrum(_gram(vectors.T @ basis / np.sqrt(values)[:, None]))
    return rows @ (basis @ vectors).astype(rows.dtype), np.diag(1 / values)


class _Whitened:
    """The rows in coordinates where H starts as the identity and the reference is diagonal."""

    def __init__(self, rows: np.ndarray, information: np.ndarray, reference: np.ndarray | None):
        self.tie = _TIE[rows.itemsize]
        self.eigenvalues, vectors = _spectrum(information)
        basis = vectors / np.sqrt(self.eigenvalues)
        self.weights = None
        if reference is not None:
            weights, vectors = np.linalg.eigh(basis.T @ reference @ basis)
            self.weights, basis = np.maximum(weights, 0), basis @ vectors
        self.rows = rows @ basis.astype(rows.dtype)
        self.covariance = np.eye(len(basis))
        self.variance = np.einsum('ij,ij->i', self.rows, self.rows)  # x^T C x
        self.first_variance = self.variance.copy()
        if self.weights is not None:  # x^T C reference C x
            weights = self.weights.astype(rows.dtype)
            self.reach = np.einsum('ij,ij,j->i', self.rows, self.rows, weights)
            self.first_reach = self.reach.copy()

    def gain(self) -> np.ndarray:
        """Return what each row would bring: equation 20, or the fall in the weighted trace."""
        return self.variance if self.weights is None else self.reach / (1 + self.variance)

    def update(self, pick: int, free: np.ndarray) -> bool:
        """Measure a row by equation 21. Return whether the free rows' scores are still precise."""
        dtype, shrink = self.rows.dtype, _SHRINK[self.rows.itemsize]
        step = self.covariance @ self.rows[pick]
        step /= np.sqrt(1 + step @ self.rows[pick])
        along = self.rows @ step.astype(dtype)
        if self.weights is not None:
            pulled = self.weights * step
            pulled = 2 * self.covariance @ pulled - (step @ pulled) * step
            self.reach -= along * (self.rows @ pulled.astype(dtype))
        self.variance = np.maximum(self.variance - along * along, 0)
        self.covariance -= np.outer(step, step)

        limit = shrink * (self.gain() * free).max()
        if self.weights is None:
            return (self.first_variance * free).max() <= limit
        share = free / (1 + self.variance)
        precise = (self.first_variance * share).max() <= shrink
        return precise and (self.first_reach * share).max() <= limit


def _best_by_e(state: _Whitened, free: np.ndarray) -> np.ndarray:
    """Mark the rows that raise H's least eigenvalue most.

    The new one lies between H's two least, and is above t where the secular function
    1 + sum(z_j^2 / (h_j - t)) is negative. One bisection on t serves all rows.
    """
    values = state.eigenvalues
    if len(values) == 1:
        return free
    alive = np.flatnonzero(free)
    squares = np.square(state.rows[alive]) * values
    low, high = values[:2]
    while high - low > state.tie * high + 1e-14 * values[-1]:
        middle = (low + high) / 2
        above = squares @ (1 / (values - middle)) < -1
        if above.any():
            low, alive, squares = middle, alive[above], squares[above]
        else:
            high = middle
    return np.bincount(alive, minlength=len(free)) > 0


def _best_by_g(state: _Whitened, free: np.ndarray) -> np.ndarray:
    """Mark the rows that leave the least largest variance.

    Variances only fall, so rows are visited from the most uncertain until the rest cannot matter.
    """
    order = np.argsort(-state.variance)
    scaled = state.rows / np.sqrt(1 + state.variance)[:, None]
    worst = np.where(free, 0, np.inf)
    for block in blocks(len(order), len(order), least=8):
        visited = order[block]
        if state.variance[visited[0]] <= worst.min():
            break
        left = state.variance[visited, None] - np.square(state.rows[visited] @ scaled.T)
        worst = np.maximum(worst, left.max(axis=0))
    return _near_top(-worst, free, state.tie)


_BEST = {'E': _best_by_e, 'G': _best_by_g}
