"""Sparse neighbourhood graphs, and the penalties that they put on a linear function.

Equation numbers are those of Gu and Jin. No m-by-m array is ever formed.
"""

import numpy as np
from scipy import sparse

from terrain_al.learning.neighbours import blocks, nearest_neighbours

# Equation 6 has many solutions when neighbours repeat or outnumber the features. As in locally
# linear embedding, this share of the local Gram matrix's trace is added to its diagonal.
RIDGE = 1e-3


def reconstruction_weights(X: np.ndarray, n_neighbors: int) -> sparse.csr_matrix:
    """Return the (m, m) W of equation 6: row i sums to 1 and rebuilds X[i] from its neighbours."""
    neighbours = nearest_neighbours(X, n_neighbors)
    m, p = neighbours.shape
    weights = np.empty((m, p), np.result_type(X.dtype, np.float32))
    for block in blocks(m, p * max(p, X.shape[1])):
        offsets = np.subtract(X[neighbours[block]], X[block, None], dtype=np.float64)
        gram = offsets @ offsets.transpose(0, 2, 1)
        trace = np.einsum('ijj->i', gram)
        gram /= np.where(trace > 0, trace, 1)[:, None, None]
        solved = np.linalg.solve(gram + RIDGE * np.eye(p), np.ones((len(gram), p, 1)))[..., 0]
        weights[block] = solved / solved.sum(axis=1, keepdims=True)
    return _graph(neighbours, weights)


def reconstruction_penalty(X: np.ndarray, W: sparse.csr_matrix) -> np.ndarray:
    """Return the (d, d) X^T M X of equation 7, where M = (I - W)^T (I - W).

    X need not be what W was made from: with a kernel, it is those points' feature rows.
    """
    residual = X - W @ X
    return residual.T @ residual


def laplacian_penalty(X: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Return the (d, d) X^T L X, for the graph that joins two rows if either lists the other."""
    listed = _graph(neighbours, np.ones(neighbours.shape))
    edges = sparse.triu(listed + listed.T, k=1, format='coo')
    penalty = np.zeros((X.shape[1], X.shape[1]))
    for block in blocks(edges.nnz, X.shape[1]):
        steps = X[edges.row[block]] - X[edges.col[block]]
        penalty += steps.T @ steps
    return penalty


def _graph(neighbours: np.ndarray, weights: np.ndarray) -> sparse.csr_matrix:
    m, p = neighbours.shape
    return sparse.csr_matrix((weights.ravel(), neighbours.ravel(), np.arange(m + 1) * p), (m, m))
