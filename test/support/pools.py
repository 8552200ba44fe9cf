"""Awkward pools for property-based tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@st.composite
def pools(draw, least=1, most=16, widest=6):
    """Rows in general position or on a grid, perhaps with duplicates and a constant feature."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    m, d = draw(st.integers(least, most)), draw(st.integers(1, widest))
    X = rng.integers(-2, 3, (m, d)) / 2 if draw(st.booleans()) else rng.normal(size=(m, d))
    if draw(st.booleans()):
        X = X[rng.integers(0, draw(st.integers(1, m)), m)]
    if draw(st.booleans()):
        X[:, rng.integers(d)] = draw(st.sampled_from([0, 1]))
    return X
