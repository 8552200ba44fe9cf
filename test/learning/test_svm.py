import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.svm import LinearSVC
from support.pools import pools, quick

from terrain_al.learning.svm import fit_svm


@quick
@given(pools(least=2), st.sampled_from([0.1, 1, 10]))
def test_it_is_scikit_learns_linear_svm(X, c):
    signs, shares = np.resize([1, -1], len(X)), np.resize([1, 1, 0.1], len(X))
    reference = LinearSVC(C=c, fit_intercept=False, dual=False, tol=1e-12).fit(X, signs, shares)
    weights, _ = fit_svm(X, signs, np.eye(X.shape[1]), c * shares)
    assert weights == pytest.approx(reference.coef_[0], abs=1e-4)


def test_margins_are_those_of_refitting_without_each_row():
    rng = np.random.default_rng(0)
    X, signs = rng.normal(size=(20, 3)), np.resize([1, -1], 20)
    rest = ~np.eye(20, dtype=bool)
    expected = [
        signs[i] * X[i] @ fit_svm(X[r], signs[r], np.eye(3), 0.02)[0] for i, r in enumerate(rest)
    ]
    assert fit_svm(X, signs, np.eye(3), 0.02)[1] == pytest.approx(expected)


def test_offsets_are_the_decision_that_the_weights_correct():
    rng = np.random.default_rng(0)
    rows, offsets, signs = rng.normal(size=(30, 3)), rng.normal(size=30), rng.choice([-1, 1], 30)

    def loss(w):
        return w @ w / 2 + 2 * np.square(np.maximum(1 - signs * (rows @ w + offsets), 0)).sum()

    weights, _ = fit_svm(rows, signs, np.eye(3), 2.0, offsets)
    assert weights == pytest.approx(minimize(loss, np.zeros(3)).x, abs=1e-4)
