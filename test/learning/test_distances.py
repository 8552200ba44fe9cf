import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import cdist
from support.pools import pools, quick

from terrain_al.learning.distances import far_apart, gaussian, nearest_distance


@quick
@given(pools())
def test_kernel_and_distance_match_their_definitions(X):
    gaps = cdist(X, X[::2])
    assert gaussian(X, X[::2]) == pytest.approx(np.exp(-(gaps**2)), abs=1e-9)
    assert nearest_distance(X, X[::2]) == pytest.approx(gaps.min(1), abs=1e-6)


@quick
@given(pools(least=5))
def test_no_point_is_further_from_the_picks_than_they_are_from_each_other(X):
    picks = far_apart(X, 4)
    between = cdist(X[picks], X[picks])[np.triu_indices(4, 1)]
    assert len(set(picks)) == 4 and cdist(X, X[picks]).min(1).max() <= between.min() + 1e-6
