import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import literal
from support.histograms import histograms
from support.pools import pools, quick

from terrain_al import NPDOD, InputError
from terrain_al.learning.designs import MAX_EXACT, TED, LapRDD, OptimalDesign
from terrain_al.learning.names import CRITERIA, KERNELS

counts = st.integers(1, 20)
lambdas = st.sampled_from([0, 1e-5, 0.1, 10])


@quick
@given(pools(most=60), st.integers(0, 70), counts, lambdas, st.integers(0, 5))
def test_npdod_picks_the_points_of_table_1(X, k, p, lambda1, n):
    labelled = np.random.default_rng(n).uniform(-2, 2, (n, X.shape[1]))  # None is in X.
    picks = NPDOD(p, lambda1).select(X, k, labelled)
    assert picks.tolist() == literal.table_1(X, k, p, lambda1, labelled=labelled)


@pytest.mark.parametrize('lambda1', [1e-5, 1])
def test_npdod_picks_the_points_of_table_1_among_histograms(lambda1):
    X = histograms(800)
    assert len(np.unique(X, axis=0)) < 750
    picks = NPDOD(lambda1=lambda1).select(X, 100)
    assert picks.tolist() == literal.table_1(X, 100, lambda1=lambda1)


@pytest.mark.parametrize('kernel', KERNELS)
def test_earlier_answers_carry_the_sequence_on(kernel):
    X = np.random.default_rng(0).normal(size=(80, 6)) / 3
    design = NPDOD(lambda1=0.1, kernel=kernel)
    whole = design.select(X, 25)
    if kernel == 'sigmoid':  # |K| changes when a row is listed twice.
        assert not set(design.select(X, 15, X[whole[:10]])) & set(whole[:10])
    else:
        np.testing.assert_array_equal(design.select(X, 15, X[whole[:10]]), whole[10:])


@pytest.mark.parametrize('criterion', CRITERIA)
@quick
@given(pools(), counts, counts, lambdas)
def test_each_prior_is_that_of_its_equation(criterion, X, k, p, lambda1):
    ridge = 1e-3 * np.eye(X.shape[1])
    for design, penalty in [
        (OptimalDesign(criterion=criterion), np.zeros((len(X), len(X)))),
        (NPDOD(p, lambda1, criterion=criterion), literal.reconstruction_matrix(X, p)),
        (LapRDD(p, lambda1, criterion=criterion), literal.laplacian(X, p)),
    ]:
        prior = lambda1 * X.T @ penalty @ X + ridge
        literal.assert_optimal(design.select(X, k), X, prior, criterion)


@quick
@given(pools(), counts)
def test_ted_maximises_the_trace_of_yu_bi_and_tresp(X, k):
    def losses(earlier):
        sets = (X[[*earlier, i]] for i in range(len(X)))
        ridge = 0.1 * np.eye(len(earlier) + 1)
        return [-np.trace(X @ Z.T @ np.linalg.solve(Z @ Z.T + ridge, Z @ X.T)) for Z in sets]

    literal.assert_greedy(TED(lambda2=0.1).select(X, k), len(X), losses, rtol=1e-9)


@pytest.mark.parametrize('kernel', KERNELS[1:])
@quick
@given(pools(most=12), counts, counts, lambdas, st.integers(0, 2))
def test_nonlinear_npdod_follows_equations_27_to_30(kernel, X, k, p, lambda1, n):
    constants = {'sigma': 0.8, 'degree': 3, 'alpha': -0.3}
    labelled = np.random.default_rng(n).uniform(-2, 2, (n, X.shape[1]))  # None is in X.
    points = np.concatenate([X, labelled])
    K = literal.kernel(kernel, points, points, **constants)
    values, vectors = np.linalg.eigh(K)
    U, V = K[: len(X)], K[len(X) :]
    P0 = lambda1 * U.T @ literal.reconstruction_matrix(X, p) @ U + V.T @ V
    P0 += 0.1 * (vectors * np.abs(values)) @ vectors.T  # K itself unless it is indefinite.

    def losses(earlier):
        inverse = np.linalg.pinv(P0 + U[earlier].T @ U[earlier], 1e-14, hermitian=True)
        return [-v @ inverse @ v for v in U]

    picks = NPDOD(p, lambda1, 0.1, kernel, **constants).select(X, k, labelled)
    assert len(picks) == min(k, len(X))
    literal.assert_greedy(picks, len(X), losses, rtol=1e-3)


def test_nonlinear_npdod_picks_the_points_of_equation_31():
    X = np.random.default_rng(0).normal(size=(100, 5))
    K = literal.kernel('gaussian', X, X, sigma=2)
    inverse = np.linalg.inv(0.01 * K @ literal.reconstruction_matrix(X, 10) @ K + 1e-3 * K)
    picked = []
    for _ in range(40):
        picked.append(max(set(range(100)) - set(picked), key=lambda i: K[i] @ inverse @ K[i]))
        v = K[picked[-1]]
        inverse -= np.outer(inverse @ v, v @ inverse) / (1 + v @ inverse @ v)
    assert NPDOD(lambda1=0.01, kernel='gaussian', sigma=2).select(X, 40).tolist() == picked


@pytest.mark.parametrize('names', [('rbf', 'gaussian'), ('poly', 'polynomial')])
def test_scikit_learns_names_for_the_kernels_mean_the_same(names):
    np.testing.assert_array_equal(*(NPDOD(kernel=n).select(histograms(50), 20) for n in names))


def test_the_low_rank_form_approaches_the_exact_one():
    X = np.random.default_rng(0).uniform(size=(400, 4))
    K = literal.kernel('gaussian', X, X, sigma=0.5)
    values, vectors = np.linalg.eigh(K)
    rows = vectors * np.sqrt(values.clip(0))
    prior = 0.01 * rows.T @ literal.reconstruction_matrix(X, 10) @ rows + 1e-3 * np.eye(400)

    def picks(rank):
        return NPDOD(lambda1=0.01, kernel='gaussian', sigma=0.5, n_components=rank).select(X, 40)

    def loss(rank):
        return -np.linalg.slogdet(prior + rows[picks(rank)].T @ rows[picks(rank)])[1]

    gaps = np.array([loss(rank) for rank in (5, 20, 80, 320)]) - loss(None)
    assert gaps[0] > gaps[1] > gaps[2] and abs(gaps[3]) < 0.01 * gaps[0]
    np.testing.assert_array_equal(picks(400), picks(None))


def test_the_exact_form_refuses_a_large_pool_and_names_the_low_rank_form():
    X = histograms(MAX_EXACT + 1)
    with pytest.raises(InputError, match='low-rank form, with n_components'):
        NPDOD(kernel='gaussian').select(X, 5)
    assert len(NPDOD(kernel='gaussian', n_components=64).select(X, 5)) == 5


def test_no_m_by_m_array_is_formed():
    X = histograms(12_000)
    tracemalloc.start()
    NPDOD().select(X, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 / 3  # Even one of bytes would show.


@pytest.mark.parametrize(
    ('name', 'value'),
    [
        ('n_neighbors', 0),
        ('n_neighbors', 2.5),
        ('lambda1', -1),
        ('lambda1', float('nan')),
        ('lambda2', 0),
        ('lambda2', '1'),
        ('kernel', 'gauss'),
        ('criterion', 'Z'),
        ('sigma', 0),
        ('degree', 0),
        ('alpha', float('inf')),
        ('n_components', 0),
    ],
)
def test_a_bad_parameter_is_stored_and_then_refused_by_name(name, value):
    design = NPDOD(**{name: value})
    with pytest.raises(InputError, match=name):
        design.select(histograms(5), 2)


@quick
@given(pools(least=3), st.sampled_from(['linear', 'gaussian']), st.integers(0, 99))
def test_a_row_of_weight_w_adds_w_times_its_information(X, kernel, seed):
    """Equations 17 and 28, dense, with w z z^T in place of z z^T."""
    weights = np.random.default_rng(seed).uniform(0.01, 3, len(X))
    Z, ridge = X, np.eye(X.shape[1])
    if kernel == 'gaussian':
        Z = ridge = literal.kernel('gaussian', X, X)
    prior = 0.1 * Z.T @ literal.reconstruction_matrix(X, 2) @ Z + 0.01 * ridge

    def losses(earlier):
        inverse = np.linalg.pinv(prior + Z[earlier].T * weights[earlier] @ Z[earlier], 1e-12)
        return -weights * np.diag(Z @ inverse @ Z.T)

    selector = NPDOD(2, 0.1, 0.01, kernel, sigma=1.0)
    literal.assert_greedy(selector.select(X, 5, weights=weights), len(X), losses, 1e-4)


def test_a_labelled_row_of_weight_two_counts_as_two():
    X, known = np.split(np.random.default_rng(0).normal(size=(43, 4)), [40])
    twice = NPDOD().select(X, 8, np.vstack([known, known[:1]])).tolist()
    assert NPDOD().select(X, 8, known, labelled_weights=[2, 1, 1]).tolist() == twice


@pytest.mark.parametrize('weights', [[1, 1], [1, -1, 1], [1, np.nan, 1]])
def test_bad_weights_are_named(weights):
    with pytest.raises(InputError, match='weights'):
        NPDOD().select(np.eye(3), 1, weights=weights)
