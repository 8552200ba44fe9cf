"""Distances between scaled descriptors, in their own float type and fast enough for every frame."""

import numpy as np


def closeness(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return minus the squared distance from each of (n, d) points to each of (m, d) centres."""
    result = points @ (2 * centres.T)
    result -= np.einsum('ij,ij->i', points, points)[:, None]
    result -= np.einsum('ij,ij->i', centres, centres)
    return result


def gaussian(points: np.ndarray, centres: np.ndarray, sigma: float = 1.0) -> np.ndarray:
    """Return the (n, m) kernel exp(-|point - centre|^2 / sigma^2)."""
    result = (
        closeness(points, centres) if sigma == 1 else closeness(points / sigma, centres / sigma)
    )
    # The floor keeps products of two values out of the denormal range, where the CPU crawls.
    result.clip(np.log(np.finfo(result.dtype).tiny) / 3, 0, out=result)
    return np.exp(result, out=result)


def nearest_distance(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return each point's distance to its nearest centre."""
    return np.sqrt(np.maximum(-closeness(centres, points).max(0), 0))


def far_apart(points: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of at most `count` points that leave no other far from them all."""
    if len(points) <= count:
        return np.arange(len(points))
    picks, gap = [len(points) - 1], np.full(len(points), np.inf)
    while len(picks) < count:
        gap = np.minimum(gap, -closeness(points, points[picks[-1:]])[:, 0])
        gap[picks[-1]] = -np.inf
        picks.append(int(gap.argmax()))
    return np.array(picks)
