import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import literal
from support.pools import pools, quick

from terrain_al.learning.graph import (
    laplacian_penalty,
    reconstruction_penalty,
    reconstruction_weights,
)
from terrain_al.learning.neighbours import nearest_neighbours


@quick
@given(pools(most=40), st.integers(1, 12))
def test_weights_and_penalties_match_the_dense_matrices(X, p):
    W = reconstruction_weights(X, p)
    np.testing.assert_allclose(W.toarray(), literal.weights(X, p), atol=1e-9)
    M, L = literal.reconstruction_matrix(X, p), literal.laplacian(X, p)
    np.testing.assert_allclose(reconstruction_penalty(X, W), X.T @ M @ X, atol=1e-9)
    found = laplacian_penalty(X, nearest_neighbours(X, p))
    np.testing.assert_allclose(found, X.T @ L @ X, atol=1e-9)


def test_a_point_between_two_others_is_rebuilt_from_them():
    W = reconstruction_weights(np.array([[0.0], [1], [4]]), 2)
    np.testing.assert_allclose(W.toarray()[1], [0.75, 0, 0.25], atol=1e-3)


def test_float32_stays_float32():
    X = np.random.default_rng(0).random((30, 4), np.float32)
    assert reconstruction_penalty(X, reconstruction_weights(X, 5)).dtype == np.float32
