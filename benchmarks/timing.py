"""Timing and printing for all benchmarks. Import it first: it keeps the libraries to one thread."""

import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

from terrain_al.threads import use_one_thread

use_one_thread()

SKIPPED = 77  # The exit status that test drivers commonly read so.


def skip(needed: str) -> NoReturn:
    """End a benchmark that cannot run on this computer."""
    print(f'Skipped: this needs {needed}.\n')
    sys.exit(SKIPPED)


def cpu_ms(work: Callable[[], object], seconds: float = 1.0) -> float:
    """Return the median CPU time of `work` in milliseconds, over at least three warm calls."""
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def report(rows: Iterable[Sequence[object]]) -> None:
    """Print rows as a Markdown table; the first is the header."""
    from terrain_al.experiments.tables import markdown

    print(markdown(rows), end='\n\n', flush=True)
