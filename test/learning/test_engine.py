import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import literal
from support.histograms import histograms
from support.pools import pools, quick

from terrain_al.learning.engine import sequential_design
from terrain_al.learning.names import CRITERIA


@pytest.mark.parametrize('criterion', CRITERIA)
@quick
@given(pools(), st.integers(0, 20), st.integers(0, 4), st.sampled_from([1e-3, 1.0]))
def test_each_pick_is_the_best_by_the_criterions_definition(criterion, X, k, n, ridge):
    measured = np.random.default_rng(n).normal(size=(n, X.shape[1]))
    prior = ridge * np.eye(X.shape[1])
    picks = sequential_design(X, prior, k, measured=measured, criterion=criterion)
    assert len(picks) == min(k, len(X))
    literal.assert_optimal(picks, X, prior + measured.T @ measured, criterion)


def test_the_i_criterion_takes_any_reference():
    rng = np.random.default_rng(0)
    X, targets = rng.normal(size=(40, 5)), rng.normal(size=(2, 5))

    def losses(earlier):
        H = np.eye(5) + X[earlier].T @ X[earlier]
        return [literal.loss('I', H + np.outer(x, x), targets) for x in X]

    picks = sequential_design(X, np.eye(5), 10, criterion='I', reference=targets.T @ targets)
    literal.assert_greedy(picks, len(X), losses)


@pytest.mark.parametrize('criterion', CRITERIA)
@pytest.mark.parametrize('dtype', [np.float32, np.float64])
def test_equal_rows_are_picked_from_the_first(criterion, dtype):
    X = np.tile(np.random.default_rng(0).normal(size=(7, 5)), (9, 1)).astype(dtype)
    picks = sequential_design(X, 0.1 * np.eye(5), 30, criterion=criterion)
    for row in range(7):
        copies = picks[picks % 7 == row] // 7
        assert copies.tolist() == list(range(len(copies)))


@pytest.mark.parametrize('criterion', 'DAI')
def test_float32_keeps_its_precision_when_variances_fall_by_many_powers_of_ten(criterion):
    X = np.random.default_rng(0).normal(size=(200, 8)).astype(np.float32) * 100
    exact, prior = X.astype(float), 1e-3 * np.eye(8)

    def changes(earlier):
        H = prior + exact[earlier].T @ exact[earlier]
        after = [literal.loss(criterion, H + np.outer(x, x), exact) for x in exact]
        return np.array(after) / literal.loss(criterion, H, exact) - 1

    literal.assert_greedy(sequential_design(X, prior, 30, criterion=criterion), 200, changes, 1e-3)


def test_e_is_not_blinded_by_directions_that_histograms_never_measure():
    X, prior = histograms(300), 1e-3 * np.eye(15)
    by_e, by_d = (X[sequential_design(X, prior, 60, criterion=c)] for c in 'ED')
    assert not np.array_equal(by_e, by_d)
    np.testing.assert_array_equal(by_e[:5], by_d[:5])  # While many directions tie, D decides.


def test_g_looks_past_the_first_block_of_rows():
    X = np.random.default_rng(0).normal(size=(2000, 3))
    X /= np.linalg.norm(X, axis=1, keepdims=True)

    def losses(earlier):
        S = X @ np.linalg.inv(np.eye(3) + X[earlier].T @ X[earlier]) @ X.T
        return (np.diag(S)[:, None] - S**2 / (1 + np.diag(S))).max(axis=0)

    literal.assert_greedy(sequential_design(X, np.eye(3), 6, criterion='G'), len(X), losses)


def test_only_allowed_rows_are_picked_and_no_argument_changes():
    X, prior, allowed = histograms(20), np.eye(15), np.arange(20) % 4 == 0
    picks = sequential_design(X, prior, 9, measured=X[:2], allowed=allowed)
    assert sorted(picks) == [0, 4, 8, 12, 16]
    assert allowed.sum() == 5
    np.testing.assert_array_equal(prior, np.eye(15))
