import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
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
