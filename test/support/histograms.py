"""A synthetic pool for the designs' tests and benchmark."""

import numpy as np


def histograms(m, seed=0):
    """Rows like the paper's: three histograms of five bins, many of them the same."""
    rng = np.random.default_rng(seed)
    centres = rng.uniform(0, 5, (m, 1, 1)) + rng.normal(0, 0.4, (m, 3, 1))
    spreads = rng.uniform(0.1, 0.8, (m, 1, 1))
    shares = np.exp(-np.square((np.arange(5) + 0.5 - centres) / spreads).clip(max=500))
    edges = np.round(256 * shares.cumsum(axis=2) / shares.sum(axis=2, keepdims=True))
    return np.diff(edges, prepend=0).reshape(m, 15) / 256
