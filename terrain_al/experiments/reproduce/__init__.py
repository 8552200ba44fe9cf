"""The experiments of the two papers, with their figures and tables."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from terrain_al.experiments.reproduce import accuracy, circles, extraction, low_rank
from terrain_al.experiments.reproduce.reporting import Results, Run
from terrain_al.experiments.reproduce.samples import check_labelled, draw_samples
from terrain_al.learning.checks import check_count
from terrain_al.logs.log import Log
from terrain_al.logs.world import WorldLog

_NO_EVIDENCE = 'rendered world: no evidence'

# An experiment's name, then its data set's name, then one piece of work for each seed.
_Plan = dict[str, dict[str, list[Callable[[], Run]]]]


def reproduce(logs: list[Log], out: Path, *, seeds: int, jobs: int) -> None:
    """Print the tables, and write them, the figures and every run's numbers into `out`.

    Without logs, the terrain experiments use the rendered world, and are marked as no evidence.
    """
    check_count('seeds', seeds)
    for log in logs:
        check_labelled(log)
    plan = _plan(_by_name(logs) or {_NO_EVIDENCE: WorldLog(frames=24)}, seeds)
    tasks = [
        (name, data, work) for name in plan for data in plan[name] for work in plan[name][data]
    ]
    shown = tqdm(tasks, desc='running', unit='run', disable=None, leave=False)
    finished = Parallel(n_jobs=jobs)(delayed(work)() for _, _, work in shown)

    runs: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for (name, data, _), run in zip(tasks, finished, strict=True):
        runs[name][data].append(run)
    results = {name: Results(by_data) for name, by_data in runs.items()}
    out.mkdir(parents=True, exist_ok=True)
    sections = [
        f'Seeds: {seeds}. Terrain: {", ".join(plan["accuracy"])}.',
        *circles.report(results['circles'], out),
        *accuracy.report(results['accuracy'], out),
        *low_rank.report(results['low_rank'], out),
        *extraction.report(
            {title: results[title] for title in ('digits', 'histograms', 'pixels')}, out
        ),
    ]
    text = '\n\n'.join(sections) + '\n'
    (out / 'results.md').write_text(text, encoding='utf-8')
    (out / 'results.json').write_text(json.dumps(runs, default=np.ndarray.tolist))
    print(text)


def _by_name(logs: list[Log]) -> dict[str, Log]:
    names = [log.name for log in logs]
    return {
        log.name if names.count(log.name) == 1 else f'{log.name} ({index + 1})': log
        for index, log in enumerate(logs)
    }


def _plan(logs: dict[str, Log], seeds: int) -> _Plan:
    """Read the logs here, so that a run needs only its arrays and can go to another machine."""
    plan: _Plan = defaultdict(lambda: defaultdict(list))
    for seed in range(seeds):
        plan['circles']['circles'].append(partial(circles.run, seed))
        plan['digits']['digits'].append(partial(extraction.run_on_digits, seed))
    for name, log in logs.items():
        for seed, (X, pixels, y) in enumerate(draw_samples(log, seeds)):
            plan['accuracy'][name].append(partial(accuracy.run, X, y, seed))
            plan['low_rank'][name].append(partial(low_rank.run, X, seed))
            plan['histograms'][name].append(partial(extraction.run, X, y, seed))
            plan['pixels'][name].append(partial(extraction.run, pixels, y, seed))
    return plan
