"""One template that every selector must pass, then what is particular to random and margin."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from support.histograms import histograms
from support.pools import pools, quick

import terrain_al
from terrain_al import InputError
from terrain_al.learning.names import KERNELS, SELECTORS
from terrain_al.learning.selectors import make_selector, select


@pytest.mark.parametrize('name', SELECTORS)
@settings(quick, max_examples=30)
@given(
    pools(),
    st.integers(0, 20),
    st.integers(0, 3),
    st.sampled_from(KERNELS),
    st.sampled_from([np.float32, np.float64]),
    st.sampled_from([1e-6, 1, 1e4]),
)
def test_picks_different_rows_the_same_way_each_time(name, X, k, n, kernel, dtype, scale):
    X = (X * scale).astype(dtype)
    X.flags.writeable = False
    with np.errstate(all='raise', under='ignore'):
        picks = select(name, X, k, labelled=X[:n], kernel=kernel, n_components=8)
    assert picks.dtype == np.intp
    assert len(set(picks)) == len(picks) == min(k, len(X))
    assert set(picks) <= set(range(len(X)))
    more = select(name, X, k + 2, labelled=X[:n], kernel=kernel, n_components=8)
    np.testing.assert_array_equal(more[:k], picks)


@pytest.mark.parametrize('name', SELECTORS)
class TestEverySelector:
    def test_labelled_rows_of_the_pool_come_last(self, name):
        X = np.random.default_rng(0).normal(size=(12, 3))
        X[[3, 8]] = 50
        picks = select(name, X, 12, labelled=X[[3, 5]], decision=np.zeros(12))
        assert picks[-2:].tolist() == [3, 5]

    def test_takes_lists_integers_any_layout_and_an_empty_pool(self, name):
        X = np.random.default_rng(0).integers(0, 256, (30, 4), np.uint8)
        expected = select(name, X.astype(float), 6, labelled=X[:2].astype(float)).tolist()
        for form in (X, X.tolist(), np.asfortranarray(X, float)):
            assert select(name, form, 6, labelled=form[:2]).tolist() == expected
        assert select(name, X[:0], 6, labelled=X).size == 0

    @pytest.mark.parametrize('argument', ['X', 'labelled', 'decision'])
    @pytest.mark.parametrize(('value', 'word'), [(np.nan, 'NaN'), (-np.inf, 'infinity')])
    def test_refuses_what_is_not_finite_by_name(self, name, argument, value, word):
        arrays = {'X': histograms(9), 'labelled': histograms(3, 1), 'decision': np.zeros(9)}
        arrays[argument][2] = value
        with pytest.raises(InputError, match=f'{argument} contains {word} in row 2'):
            select(name, k=2, **arrays)

    @pytest.mark.parametrize(
        'wrong',
        [
            {'X': [1.0, 2.0]},
            {'X': [['a']]},
            {'X': np.full((4, 15), 1e200)},
            {'k': -1},
            {'k': 1.5},
            {'labelled': [0, 1]},
            {'labelled': np.ones((2, 3))},
            {'decision': [0.0]},
        ],
    )
    def test_refuses_a_wrong_argument_by_name(self, name, wrong):
        with pytest.raises(InputError, match=f'^{next(iter(wrong))} '):
            select(name, **{'X': histograms(9), 'k': 2} | wrong)

    def test_can_be_cloned_pickled_and_changed(self, name):
        selector, X = make_selector(name, random_state=3), histograms(40)
        before = selector.get_params()
        picks = selector.select(X, 5).tolist()
        assert vars(selector) == before
        for copy in clone(selector), pickle.loads(pickle.dumps(selector)):
            assert copy.select(X, 5).tolist() == picks
        assert selector.set_params(random_state=4).random_state == 4
        with pytest.raises(InputError, match='did you mean random_state'):
            selector.set_params(randomstate=4)


def test_no_two_names_give_the_same_picks():
    X = np.random.default_rng(0).normal(size=(200, 8))
    picks = {tuple(select(name, X, 30, decision=X[:, 0], lambda1=0.1)) for name in SELECTORS}
    assert len(picks) == len(SELECTORS)


def test_an_unknown_name_is_refused_with_the_list():
    with pytest.raises(InputError, match='one of npdod, random'):
        select('best', histograms(5), 2)


def test_margin_takes_the_rows_nearest_the_boundary():
    assert select('margin', np.eye(5), 3, decision=[2, -0.5, 0.1, 0.5, -3]).tolist() == [2, 1, 3]


def test_margin_without_a_boundary_is_random_by_its_seed():
    X = histograms(100)
    first, second = (select('margin', X, 9, random_state=seed).tolist() for seed in (1, 2))
    assert first == select('random', X, 9, random_state=1).tolist() != second


def test_random_is_uniform_and_takes_scikit_learns_kind_of_generator():
    state = np.random.RandomState(0)
    picks = [select('random', np.eye(4), 1, random_state=state)[0] for _ in range(800)]
    assert np.bincount(picks).min() > 160


def test_selecting_does_not_import_scikit_learn():
    code = (
        'import sys; from terrain_al.learning.selectors import select;'
        "select('npdod', [[1], [2]], 1, kernel='gaussian'); print('sklearn' in sys.modules)"
    )
    root = Path(terrain_al.__file__).parents[1]
    assert subprocess.check_output([sys.executable, '-c', code], cwd=root).strip() == b'False'


def test_a_bad_seed_is_refused_by_name():
    with pytest.raises(InputError, match='random_state'):
        select('random', np.eye(4), 1, random_state=-1)
