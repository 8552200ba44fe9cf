import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import literal
from support.histograms import histograms
from support.pools import pools, quick

from terrain_al.learning import neighbours
from terrain_al.learning.neighbours import earlier_copies, nearest_neighbours


@pytest.fixture(params=['tree', 'products'], scope='class')
def either_search(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, '_suits_a_tree', lambda X, p: request.param == 'tree')
        yield


@quick
@given(pools(most=300), st.integers(1, 40))
def test_neighbours_are_those_of_a_stable_sort(either_search, X, p):
    np.testing.assert_array_equal(nearest_neighbours(X, p), literal.neighbours(X, p))


@pytest.mark.parametrize(
    'spoil',
    [
        lambda X: X,
        lambda X: X + 1e6,
        lambda X: X * 1e100,
        lambda X: X * 1e-100,
        lambda X: np.concatenate([X * 1e-6, X[:3] * 1e6]),
        lambda X: X[np.argsort(X[:, 0])],
    ],
    ids=['plain', 'far off', 'huge', 'tiny', 'outliers', 'sorted'],
)
def test_the_shortlist_loses_no_neighbour(either_search, spoil):
    X = spoil(histograms(1000))
    np.testing.assert_array_equal(nearest_neighbours(X, 10), literal.neighbours(X, 10))


def test_large_pools_of_histograms_go_to_the_tree_and_noise_does_not():
    assert neighbours._suits_a_tree(np.unique(histograms(5000), axis=0), 10)
    assert not neighbours._suits_a_tree(np.random.default_rng(0).normal(size=(5000, 15)), 10)


def test_copies_are_counted_by_value():
    X = np.array([[0.0, 1], [1, 0], [-0.0, 1], [1, 0], [0, 1], [0, 0]])
    assert earlier_copies(X).tolist() == [0, 0, 1, 1, 2, 0]
