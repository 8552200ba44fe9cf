"""`terrain-al evaluate`: the protocols on labelled logs, as tables, JSON and learning curves."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from terrain_al.errors import InputError
from terrain_al.experiments.protocol import (
    BLOCK,
    BUDGETS,
    Run,
    change_protocol,
    field_protocol,
    held_out_frames,
    teaching_frames,
    untaught_overrun,
)
from terrain_al.experiments.scores import Figures, Reliability, mean_of, percent, spread
from terrain_al.experiments.tables import markdown
from terrain_al.experiments.things import read_cut_outs
from terrain_al.kinds import parse_kinds
from terrain_al.logs.log import Log
from terrain_al.logs.reader import open_log
from terrain_al.session.config import Config


def evaluate(
    logs: list[Path],
    config: Config,
    *,
    seeds: int,
    out: Path | None,
    topic: str | None = None,
    things: Path | None = None,
    classes: str = '',
) -> None:
    """Print the tables, and write results.json and curves.png into `out` if there is one."""
    scenes = _open_scenes(logs, topic, classes, parse_kinds(config.kinds).names)
    cut_outs = read_cut_outs(things) if things else []
    configs = [dataclasses.replace(config, seed=config.seed + n) for n in range(seeds)]
    names = list(scenes)
    pairs = list(zip(names, names[1:] + names[:1], strict=True)) if len(names) > 1 else []
    runs: dict[str, list[Run]] = {name: [] for name in names}
    changes: dict[str, list[Figures]] = {' to '.join(pair): [] for pair in pairs}
    with tqdm(total=seeds * (len(names) + len(pairs)), unit='run', disable=None) as progress:
        for seeded in configs:
            for name, scene in scenes.items():
                run = field_protocol(scene, seeded, cut_outs=cut_outs)
                others = (other for other in scenes.values() if other is not scene)
                run.safety['overrun elsewhere'] = untaught_overrun(run.model, others)
                runs[name].append(run)
                progress.update()
            for (old, new), results in zip(pairs, changes.values(), strict=True):
                results.append(change_protocol(scenes[old], scenes[new], seeded))
                progress.update()

    figures = {name: [figures_of(run) for run in each] for name, each in runs.items()}
    reliability = _reliability([run for each in runs.values() for run in each])
    print(markdown(_table('scene', figures)), markdown(reliability), sep='\n\n')
    if changes:
        print('\n' + markdown(_table('terrain change', changes)))
    if out is not None:
        results_file = {
            'config': dataclasses.asdict(config),
            'mean': mean_of([row for rows in figures.values() for row in rows]),
            'scenes': figures,
            'reliability': [dict(zip(reliability[0], row, strict=True)) for row in reliability[1:]],
            'terrain change': changes,
        }
        (out / 'results.json').write_text(json.dumps(_without_nan(results_file), indent=1))
        _draw_curves(runs, out / 'curves.png')


def figures_of(run: Run) -> Figures:
    """Return a run's figures by the names of the table's columns."""
    return {f'mIoU {budget}': value for budget, value in run.miou.items()} | run.safety


def _open_scenes(
    paths: list[Path], topic: str | None, classes: str, kinds: tuple[str, ...]
) -> dict[str, Log]:
    scenes: dict[str, Log] = {}
    for path in paths:
        log = open_log(path, topic, classes=classes, kinds=kinds)
        if not (log.labelled and any(teaching_frames(log)) and any(held_out_frames(log))):
            raise InputError(
                f'{path} cannot be evaluated: it needs masks for some of its frames 0 to '
                f'{BLOCK - 1}, which teach, and for some of the next {BLOCK}, which test'
            )
        scenes[str(path) if log.name in scenes else log.name] = log
    return scenes


def _table(title: str, figures: dict[str, list[Figures]]) -> list[list[Any]]:
    means = {name: mean_of(rows) for name, rows in figures.items()}
    by_seed = [mean_of(rows) for rows in zip(*figures.values(), strict=True)]
    means['mean'] = mean_of(by_seed)
    means['± over seeds'] = dict(
        zip(by_seed[0], spread(np.array([[*row.values()] for row in by_seed])), strict=True)
    )
    if len(by_seed) < 2:
        del means['± over seeds']
    columns = [column for column, value in means['mean'].items() if not math.isnan(value)]
    rows = [[name, *(f'{row[column]:.1f}' for column in columns)] for name, row in means.items()]
    return [[title, *columns], *rows]


def _reliability(runs: list[Run]) -> list[list[Any]]:
    counts = np.sum([run.reliability.counts for run in runs], axis=0)
    rows: list[list[Any]] = [['confidence', '% of pixels', '% right']]
    for band, (wrong, right) in enumerate(counts.tolist()):
        if wrong + right:
            levels = f'{band * Reliability.BAND} to {(band + 1) * Reliability.BAND - 1}'
            rows.append(
                [levels, percent(wrong + right, int(counts.sum())), percent(right, wrong + right)]
            )
    return rows


def _without_nan(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def _draw_curves(runs: dict[str, list[Run]], path: Path) -> None:
    from matplotlib.figure import Figure

    curves = {name: np.array([[*run.miou.values()] for run in each]) for name, each in runs.items()}
    if len(curves) > 1:
        curves['mean'] = np.mean([*curves.values()], axis=0)
    figure = Figure(figsize=(7, 4.2), constrained_layout=True)
    axes = figure.add_subplot(xlabel='answers', ylabel='mIoU (%)', xticks=BUDGETS)
    for name, curve in curves.items():
        style: dict[str, Any] = {'color': 'black', 'linewidth': 2.5} if name == 'mean' else {}
        mean, band = curve.mean(0), spread(curve)
        [line] = axes.plot(BUDGETS, mean, 'o-', label=name.replace('$', r'\$'), **style)
        axes.fill_between(BUDGETS, mean - band, mean + band, color=line.get_color(), alpha=0.15)
    axes.set_title('Learning curves: mean and standard deviation over seeds')
    axes.grid(alpha=0.3)
    axes.legend(loc='center left', bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(path, dpi=110)
