"""Distances between scaled descriptors, in their own float type and fast enough for every frame."""

import numpy as np


def closeness(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return minus the squared distance from each of (n, d) points to each of (m, d) centres."""
    result = _products(points, centres)
    result -= _squares(centres)
    return result


def _products(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return `closeness` without the centres' own term. It is quickest with few points."""
    result = (2 * points) @ centres.T
    result -= _squares(points)[:, None]
    return result


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum('ij,ij->i', rows, rows)


def gaussian(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the (n, m) kernel exp(-|point - centre|^2)."""
    return exp_of(closeness(points, centres))


def exp_of(nearness: np.ndarray) -> np.ndarray:
    """Turn values of `closeness` into those of the Gaussian kernel, in place."""
    # The floor keeps products of two values out of the denormal range, where the CPU crawls.
    nearness.clip(np.log(np.finfo(nearness.dtype).tiny) / 3, 0, out=nearness)
    return np.exp(nearness, out=nearness)


def nearest_distance(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return each point's distance to its nearest centre."""
    return np.sqrt(np.maximum(_squares(points) - _products(centres, points).max(0), 0))


def far_apart(points: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of at most `count` points that leave no other far from them all."""
    if len(points) <= count or not count:
        return np.arange(min(len(points), count))
    picks, gap = [len(points) - 1], np.full(len(points), np.inf)
    while len(picks) < count:
        gap = np.minimum(gap, -closeness(points, points[picks[-1:]])[:, 0])
        gap[picks[-1]] = -np.inf
        picks.append(int(gap.argmax()))
    return np.array(picks)
