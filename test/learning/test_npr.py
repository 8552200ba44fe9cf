import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import literal
from support.pools import pools, quick

from terrain_al import InputError
from terrain_al.learning.npr import NPR


@parametrize_with_checks([NPR()])
def test_passes_scikit_learns_checks(estimator, check):
    if check.func.__name__ == 'check_classifiers_classes':
        # It ends with -1 as a class, which it spares only scikit-learn's own semi-supervised ones.
        with pytest.raises(InputError, match='besides -1'):
            check(estimator)
    else:
        check(estimator)


@quick
@given(pools(least=2), st.integers(2, 16), st.integers(1, 20), st.sampled_from([1e-5, 1.0]))
def test_the_weights_are_those_of_equation_10(X, n, p, lambda1):
    y = np.where(np.arange(len(X)) < n, np.arange(len(X)) % 2, -1)
    Z, Y = X[:n], 2 * y[:n] - 1
    M = literal.reconstruction_matrix(X, p)
    w = np.linalg.inv(Z.T @ Z + lambda1 * X.T @ M @ X + 1e-3 * np.eye(X.shape[1])) @ Z.T @ Y
    model = NPR(p, lambda1, fit_intercept=False).fit(X, y)
    np.testing.assert_allclose(model.decision_function(X), X @ w, atol=1e-7)


def test_unlabelled_rows_turn_the_boundary_along_their_two_lines():
    along = np.linspace(-5, 5, 40)
    X = np.concatenate([np.c_[along, np.ones(40)], np.c_[along, -np.ones(40)]])
    truth, y = np.repeat([1, 0], 40), np.full(80, -1)
    y[[39, 40]] = 1, 0
    assert NPR(1, lambda1=0).fit(X, y).score(X, truth) < 0.7
    assert NPR(1, lambda1=100, lambda2=0).fit(X, y).score(X, truth) == 1


def test_the_boundary_need_not_pass_through_the_origin():
    assert NPR().fit([[1], [2], [5], [6]], [0, -1, -1, 1]).predict([[2], [5]]).tolist() == [0, 1]


def test_nan_is_refused_by_name():
    with pytest.raises(ValueError, match='NaN'):
        NPR().fit([[0], [1], [np.nan]], [0, 1, -1])
