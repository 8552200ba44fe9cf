"""A support vector machine with the squared hinge loss, solved in the primal by Newton's method.

It is scikit-learn's LinearSVC with a free choice of penalty matrix, which makes it a kernel SVM as
well. The node has it without importing scikit-learn, and gets leave-one-out values with it.
"""

import numpy as np

_MOST_STEPS = 50


def fit_svm(
    rows: np.ndarray, signs: np.ndarray, penalty: np.ndarray, c: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the w that minimises w^T penalty w / 2 + c sum(max(0, 1 - signs rows w)^2).

    rows: (n, d). signs: (n,), each 1 or -1. penalty: (d, d), positive definite.
    Also returns each row's margin had it been left out, taking the other support vectors as fixed.
    """
    signed = rows.astype(np.float64) * signs[:, None]
    ridge = penalty / (2 * c)

    def loss(w: np.ndarray) -> float:
        return w @ ridge @ w + np.square(np.maximum(1 - signed @ w, 0)).sum()

    weights = np.zeros(len(ridge))
    for _ in range(_MOST_STEPS):
        supporting = signed @ weights < 1
        support = signed[supporting]
        curvature = support.T @ support + ridge
        step = np.linalg.solve(curvature, support.sum(0)) - weights
        if np.array_equal(signed @ (weights + step) < 1, supporting):
            weights += step
            break
        while loss(weights + step) > loss(weights):
            step /= 2
        weights += step

    margins = signed @ weights
    leverage = np.einsum('ij,ji->i', support, np.linalg.solve(curvature, support.T))
    margins[supporting] = 1 - (1 - margins[supporting]) / np.maximum(1 - leverage, 1e-9)
    return weights, margins
