import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks
from support.pools import pools, quick

from terrain_al import BFE, LSBFE, InputError


def criterion_matrix(X, y, mu, k, t, metric):
    """S_b - mu S_w of equation 2, a sample at a time."""

    def distance(a, b):
        return np.sum(a != b) if metric == 'hamming' else np.sqrt(np.sum((a - b) ** 2))

    matrix = np.zeros((X.shape[1], X.shape[1]))
    for i, x in enumerate(X):
        others = [X[j] for j in range(len(X)) if y[j] == y[i] and j != i]
        near = sorted(others, key=lambda other: distance(x, other))[:k]
        p = [1] + [np.exp(-distance(x, other) / t) for other in near]
        mean = X[y == y[i]].mean(axis=0)
        within, between = np.average([x, *near], axis=0, weights=p) - mean, mean - X.mean(axis=0)
        matrix += (np.outer(between, between) - mu * np.outer(within, within)) / len(X)
    return matrix


@parametrize_with_checks([BFE(), LSBFE(), LSBFE(metric='hamming')])
def test_passes_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize('metric', ['euclidean', 'hamming'])
@quick
@given(pools(least=2, widest=40), st.integers(2, 4), st.integers(0, 8), st.integers(1, 9))
def test_the_projection_is_the_global_optimum_of_criterion_3(metric, X, classes, k, count):
    y, count = np.arange(len(X)) % classes, min(count, X.shape[1])
    for model, near in (LSBFE(n_neighbors=k, t=5.0, metric=metric), k), (BFE(), 0):
        W = model.set_params(n_components=count, mu=0.7).fit(X, y).components_.T
        matrix = criterion_matrix(X, y, 0.7, near, 5.0, metric)
        best = np.linalg.eigvalsh(matrix)[::-1][:count]
        np.testing.assert_allclose(W.T @ W, np.eye(count), atol=1e-9)
        np.testing.assert_allclose(W.T @ matrix @ W, np.diag(best), atol=1e-9)
        np.testing.assert_allclose(model.eigenvalues_, best, atol=1e-9)
        np.testing.assert_allclose(model.transform(X), (X - X.mean(axis=0)) @ W, atol=1e-9)


def test_the_default_t_makes_the_projection_free_of_the_unit():
    X, y = np.random.default_rng(0).normal(size=(30, 5)), np.arange(30) % 3
    np.testing.assert_allclose(LSBFE().fit(X, y).components_, LSBFE().fit(X * 99, y).components_)


def test_no_d_by_d_matrix_is_formed_for_few_long_rows():
    X, y = np.random.default_rng(0).normal(size=(20, 20_000)), np.arange(20) % 4
    tracemalloc.start()
    features = LSBFE().fit_transform(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert features.shape == (20, 3)
    assert peak < 15 * X.nbytes


def test_features_are_named_after_the_class():
    model = LSBFE(2).fit(np.eye(4), [0, 0, 1, 1])
    assert model.get_feature_names_out().tolist() == ['lsbfe0', 'lsbfe1']


@pytest.mark.parametrize(
    'wrong', [{'n_components': 5}, {'mu': -1}, {'n_neighbors': -1}, {'t': 0}, {'metric': 'l1'}]
)
def test_a_bad_parameter_is_refused_by_name(wrong):
    with pytest.raises(InputError, match=f'^{next(iter(wrong))} '):
        LSBFE(**wrong).fit(np.eye(4), [0, 0, 1, 1])


def test_nan_and_a_single_class_are_refused_by_name():
    with pytest.raises(ValueError, match='NaN'):
        LSBFE().fit([[0], [np.nan]], [0, 1])
    with pytest.raises(InputError, match='1 class'):
        LSBFE().fit([[0], [1]], [0, 0])
