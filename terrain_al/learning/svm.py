"""A support vector machine with the squared hinge loss, solved in the primal by Newton's method.

It is scikit-learn's LinearSVC with a free choice of penalty matrix, which makes it a kernel SVM as
well. The node has it without importing scikit-learn, and gets leave-one-out values with it.
"""

import numpy as np

_MOST_STEPS = 50


def fit_svm(
    rows: np.ndarray,
    signs: np.ndarray,
    penalty: np.ndarray,
    c: float | np.ndarray,
    offsets: float | np.ndarray = 0.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the w that minimises w^T penalty w / 2 + sum(c max(0, 1 - margins)^2).

    The margins are signs (rows w + offsets), so `offsets` is the decision where w is 0.
    rows: (n, d). signs: (n,), each 1 or -1. penalty: (d, d), positive definite.
    c, offsets: one number, or (n,).
    Also returns each row's margin had it been left out, taking the other support vectors as fixed.
    """
    signed = rows.astype(np.float64) * signs[:, None]
    wanted = 1 - signs * offsets
    cost = np.broadcast_to(2 * c, len(signs))

    def loss(w: np.ndarray) -> float:
        return w @ penalty @ w + cost @ np.square(np.maximum(wanted - signed @ w, 0))

    weights = np.zeros(len(penalty))
    for _ in range(_MOST_STEPS):
        supporting = signed @ weights < wanted
        support = signed[supporting]
        pulls = support.T * cost[supporting]
        curvature = pulls @ support + penalty
        step = np.linalg.solve(curvature, pulls @ wanted[supporting]) - weights
        if np.array_equal(signed @ (weights + step) < wanted, supporting):
            weights += step
            break
        while loss(weights + step) > loss(weights):
            step /= 2
        weights += step

    margins = signed @ weights + signs * offsets
    leverage = np.einsum('ij,ji->i', support, np.linalg.solve(curvature, pulls))
    margins[supporting] = 1 - (1 - margins[supporting]) / np.maximum(1 - leverage, 1e-9)
    return weights, margins
