import numpy as np
import pytest
from hypothesis import given
from support import literal
from support.pools import pools, quick

from terrain_al import InputError
from terrain_al.learning.kernels import Kernel, kernel_rows, typical_distance


@pytest.mark.parametrize('name', ['gaussian', 'polynomial', 'sigmoid'])
@quick
@given(pools())
def test_exact_rows_multiply_to_the_absolute_kernel_matrix(name, X):
    kernel, K = Kernel(name, 1.5, 3, -0.5), literal.kernel(name, X, X, 1.5, 3, -0.5)
    np.testing.assert_allclose(kernel(X, X), K, atol=1e-9)
    rows = kernel_rows(kernel, X, X)
    absolute = rows @ rows.T
    np.testing.assert_allclose(absolute @ absolute, K @ K, atol=1e-9 * np.abs(K).max() ** 2)


def test_the_default_width_is_the_root_mean_square_distance():
    X = np.random.default_rng(0).normal(size=(30, 4))
    assert typical_distance(X) ** 2 == pytest.approx(np.square(X[:, None] - X).sum(axis=2).mean())
    assert typical_distance(np.full((7, 2), 0.1)) == 1


def test_an_overflowing_polynomial_is_refused():
    with pytest.raises(InputError, match='lower degree'):
        Kernel('polynomial', degree=200)(np.full((2, 2), 99.0), np.full((2, 2), 99.0))
