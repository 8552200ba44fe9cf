"""Linear NPDOD against its dense form, its memory on a large pool, and every selector's time."""

import argparse
import resource
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.timing import cpu_ms, report

# isort: split
import numpy as np

from terrain_al.learning.designs import NPDOD
from terrain_al.learning.names import SELECTORS
from terrain_al.learning.selectors import select

sys.path.insert(0, str(Path(__file__).parents[1] / 'test'))
from support.histograms import histograms
from support.literal import table_1


def large_pools(size: int) -> None:
    """Report the whole process's peak, so this runs before anything else has raised it."""
    noise = np.random.default_rng(0).normal(size=(size, 15))  # The neighbour search's worst case.
    rows: list[tuple] = [(f'Linear NPDOD, 100 of {size:,}', 'CPU s', 'Peak MB of the process')]
    for name, X in ('histograms', histograms(size)), ('noise', noise):
        start = time.process_time()
        NPDOD().select(X, 100)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        rows.append((name, time.process_time() - start, peak))
    report(rows)


def against_dense(size: int) -> None:
    X = histograms(size)
    start = time.process_time()
    expected = table_1(X, 100)
    dense = 1000 * (time.process_time() - start)
    fast = cpu_ms(lambda: NPDOD().select(X, 100))
    same = NPDOD().select(X, 100).tolist() == expected
    header = 'Linear NPDOD', 'Dense ms', 'Ours ms', 'Times faster', 'Same picks'
    report([header, (f'100 of {size:,}', dense, fast, dense / fast, same)])


def every_selector(size: int) -> None:
    X = np.random.default_rng(0).normal(size=(size + 50, 100)) / 10
    pick = partial(select, X=X[50:], k=5, labelled=X[:50], decision=X[50:, 0])
    rows: list[tuple] = [(f'5 of {size:,} x 100, 50 labelled', 'Linear ms', 'Gaussian ms')]
    for name in SELECTORS:
        times = (cpu_ms(partial(pick, name, kernel=each), 0.1) for each in ('linear', 'gaussian'))
        rows.append((name, *times))
    report(rows)


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--quick', action='store_true', help='Pools a fifth of the size.')
    share = 5 if parser.parse_args().quick else 1
    large_pools(100_000 // share)
    against_dense(5000 // share)
    every_selector(5000 // share)
