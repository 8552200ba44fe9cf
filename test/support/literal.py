"""The equations of Gu and Jin as printed: dense, slow, and sharing nothing with the package."""

import numpy as np


def neighbours(X, p):
    if len(X) == 1:
        return np.array([[0]])
    found = []
    for i, x in enumerate(X):
        order = np.argsort(np.square(X - x).sum(axis=1), kind='stable')
        found.append(order[order != i][:p])
    return np.array(found)


def weights(X, p):
    """Equation 6, with the ridge of locally linear embedding."""
    W = np.zeros((len(X), len(X)))
    for i, near in enumerate(neighbours(X, p)):
        gram = (X[near] - X[i]) @ (X[near] - X[i]).T
        gram += 1e-3 * (np.trace(gram) or 1) * np.eye(len(near))
        w = np.linalg.solve(gram, np.ones(len(near)))
        W[i, near] = w / w.sum()
    return W


def reconstruction_matrix(X, p):
    """M, line 2 of Table 1."""
    residual = np.eye(len(X)) - weights(X, p)
    return residual.T @ residual


def laplacian(X, p):
    S = np.zeros((len(X), len(X)))
    for i, near in enumerate(neighbours(X, p)):
        S[i, near] = S[near, i] = 1
    return np.diag(S.sum(axis=1)) - S


def table_1(X, k, p=10, lambda1=1e-5, lambda2=1e-3, labelled=()):
    """Linear NPDOD. A line's products go to NumPy whole, to make it a fair baseline for speed."""
    H = lambda1 * X.T @ reconstruction_matrix(X, p) @ X + lambda2 * np.eye(X.shape[1])
    inverse = np.linalg.inv(H + sum(np.outer(z, z) for z in labelled))
    picked = []
    for _ in range(min(k, len(X))):
        A = (X @ inverse * X).sum(axis=1)
        A[picked] = -np.inf
        picked.append(int(np.argmax(A.max() * (1 - 1e-9) <= A)))
        x = X[picked[-1]]
        inverse = inverse - np.outer(inverse @ x, x @ inverse) / (1 + x @ inverse @ x)
    return picked


def loss(criterion, H, X):
    """The size of the covariance H^-1, by each criterion's definition."""
    C = np.linalg.inv(H)
    if criterion == 'E':
        span = np.linalg.pinv(X, 1e-6) @ X
        return np.linalg.eigvalsh(span @ C @ span)[-1]
    if criterion == 'D':
        return np.exp(-np.linalg.slogdet(H)[1] / len(H))
    variances = np.diag(X @ C @ X.T)
    return {'A': np.trace(C), 'G': variances.max(), 'I': variances.sum()}[criterion]


def kernel(name, X, Y, sigma=1.0, degree=2, alpha=0.0):
    function = {
        'gaussian': lambda x, y: np.exp(-np.sum((x - y) ** 2) / sigma**2),
        'polynomial': lambda x, y: (1 + x @ y) ** degree,
        'sigmoid': lambda x, y: np.tanh(x @ y + alpha),
    }[name]
    return np.array([[function(x, y) for y in Y] for x in X])


def assert_greedy(picks, count, losses, rtol=1e-6):
    """Each pick has the least of `losses(earlier picks)` among the `count` rows still free."""
    picks = list(picks)
    assert len(set(picks)) == len(picks)
    for step, pick in enumerate(picks):
        values = np.asarray(losses(picks[:step]))
        least = min(values[i] for i in range(count) if i not in picks[:step])
        assert values[pick] <= least + rtol * abs(least) + 1e-10, f'pick {step}'


def assert_optimal(picks, X, prior, criterion, rtol=1e-6):
    """Each pick is the best next row by the criterion: equation 18 and its likes."""

    def losses(earlier):
        H = prior + X[earlier].T @ X[earlier]
        return [loss(criterion, H + np.outer(x, x), X) for x in X]

    assert_greedy(picks, len(X), losses, rtol)
