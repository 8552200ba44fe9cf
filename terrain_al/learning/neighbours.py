"""Exact nearest neighbours, with ties going to the lower index.

Colour histograms repeat, and tie in distance, all the time. The libraries' searches break such ties
in no stated order, so here they only draw up a shortlist, which is then ranked exactly.
"""

from collections.abc import Iterator

import numpy as np

_BLOCK = 2**19  # Elements in a temporary array: few enough to stay in the cache.
_GROUPS = 128
_TREE_ROWS = 2000


def blocks(count: int, width: int, least: int = 1) -> Iterator[slice]:
    """Cut `count` rows into slices whose temporaries, of `width` elements a row, stay small."""
    step = max(least, _BLOCK // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


def earlier_copies(X: np.ndarray) -> np.ndarray:
    """Return, for each row, how many rows before it are equal to it."""
    order, place = _sort_copies(X)
    return place[np.argsort(order)]


def nearest_neighbours(X: np.ndarray, n_neighbors: int) -> np.ndarray:
    """Return the (m, p) indices of each row's nearest other rows, nearest first.

    p is `n_neighbors`, or m - 1 if that is less. A lone row is its own neighbour.
    """
    if len(X) < 2:
        return np.zeros((len(X), 1), np.intp)
    p = min(n_neighbors, len(X) - 1)
    found = np.empty((len(X), p), np.intp)
    # Only the first p + 1 copies of a row can be anyone's neighbour, so the search skips the rest.
    order, place = _sort_copies(X)
    late = np.flatnonzero(place > p)
    found[order[late]] = order[(late - place[late])[:, None] + np.arange(p)]
    kept = np.sort(order[place <= p])
    X = X[kept].astype(np.float64, copy=False)
    search = _by_tree if _suits_a_tree(X, p) else _by_products
    found[kept] = kept[search(X, p)]
    return found


def _sort_copies(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a stable order that brings equal rows together, and each one's place among them."""
    rows = np.ascontiguousarray(X + 0.0)  # Adding zero turns -0.0 into 0.0.
    keys = rows.view(f'S{rows.itemsize * rows.shape[1]}').ravel()
    order = np.argsort(keys, kind='stable')
    keys = keys[order]
    return order, np.arange(len(X)) - np.searchsorted(keys, keys)


def _suits_a_tree(X: np.ndarray, p: int) -> bool:
    """A k-d tree wins if few rows lie within twice the neighbours' distance, as in histograms."""
    if len(X) < _TREE_ROWS:
        return False
    centred = X - X[0]
    norms, step = np.einsum('ij,ij->i', centred, centred), len(X) // 16
    squares = norms[::step, None] + norms - 2 * centred[::step] @ centred.T
    near = squares <= 4 * np.partition(squares, p, axis=1)[:, p, None]
    return bool(near.mean() * X.shape[1] < 1)


def _by_tree(X: np.ndarray, p: int) -> np.ndarray:
    """Shortlist by a k-d tree, asking again for more where the list ends in a tie."""
    from scipy.spatial import cKDTree  # Slow to import, and small pools do without.

    tree = cKDTree(X, leafsize=32, balanced_tree=False)
    found = np.empty((len(X), p), np.intp)
    waiting, count = tree.indices, p + 4
    while len(waiting):
        tied = []
        for block in blocks(len(waiting), count):
            distance, other = tree.query(X[waiting[block]], min(count, len(X)))
            near = distance <= distance[:, p, None] * (1 + 1e-9)
            rows = np.repeat(waiting[block], near.sum(axis=1))
            found[waiting[block]] = _rank(X, rows, other[near], p)
            tied.append(waiting[block][near[:, -1] & (count < len(X))])
        waiting, count = np.concatenate(tied), 4 * count
    return found


def _by_products(X: np.ndarray, p: int) -> np.ndarray:
    """Shortlist by float32 products, with room for their rounding, then rank exactly."""
    m, d = X.shape
    centred = X - X.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    norms = np.einsum('ij,ij->i', centred, centred)
    groups = min(m, max(_GROUPS, 4 * p))
    # left @ right is the squared distance, less the left row's squared norm.
    left = np.ones((m, d + 1), np.float32)
    left[:, :d] = -2 * centred
    right = np.zeros((d + 1, m + -m % groups), np.float32)
    right[:d, :m], right[d, :m], right[d, m:] = centred.T, norms, 1e30
    rounding = (d + 4) * float(np.finfo(np.float32).eps)

    found = np.empty((m, p), np.intp)
    for block in blocks(m, m, least=32):
        rough = (left[block] @ right).reshape(-1, right.shape[1] // groups, groups)
        minima = rough.min(axis=1)
        # The row itself and p others lie within the (p + 1)th least of the groups' minima.
        reach = np.partition(minima, p, axis=1)[:, p]
        reach = reach + rounding * (10 * norms[block] + 2 * np.abs(reach)) + 1e-30
        row, group = np.nonzero(minima <= reach[:, None])
        pair, member = np.nonzero(rough[row, :, group] <= reach[row, None])
        found[block] = _rank(X, row[pair] + block.start, member * groups + group[pair], p)
    return found


def _rank(X: np.ndarray, row: np.ndarray, other: np.ndarray, p: int) -> np.ndarray:
    """Return each row's p nearest among the pairs (row, other), which are grouped by row."""
    row, other = row[row != other], other[row != other]
    distance = np.concatenate(
        [np.square(X[row[b]] - X[other[b]]).sum(axis=1) for b in blocks(len(row), X.shape[1])]
    )
    first = np.diff(row, prepend=-1) != 0
    order = np.lexsort((other, distance, np.cumsum(first)))
    return other[order[np.flatnonzero(first)[:, None] + np.arange(p)]]
