"""Gathering runs into means and spreads, and showing them."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from terrain_al.experiments.scores import spread
from terrain_al.experiments.tables import markdown

Run = dict[str, np.ndarray]  # What one seed measured on one data set, by name.
COLOURS = ('#0072b2', '#e69f00', '#009e73', '#d55e00', '#cc79a7', '#56b4e9', '#555555')


@dataclasses.dataclass(frozen=True)
class Results:
    """An experiment's runs: for each data set, one for each seed."""

    runs: dict[str, list[Run]]

    def __getitem__(self, measure: str) -> np.ndarray:
        """Return a measure as (seeds, ...), averaged over the data sets."""
        return np.mean([[run[measure] for run in runs] for runs in self.runs.values()], axis=0)

    def each(self) -> dict[str, 'Results']:
        """Return each data set's results apart."""
        return {name: Results({name: runs}) for name, runs in self.runs.items()}

    @property
    def title(self) -> str:
        """The data set's name, or how many there are."""
        return next(iter(self.runs)) if len(self.runs) == 1 else f'mean of {len(self.runs)} logs'


def cell(values: np.ndarray, sign: str = '') -> str:
    """Return one number for each seed as mean and standard deviation."""
    mean = f'{values.mean():{sign}.1f}'
    return f'{mean} ± {spread(values):.1f}' if len(values) > 1 else mean


def section(title: str, note: str, rows: Iterable[Sequence[object]]) -> str:
    """Return a headed table in Markdown."""
    return f'## {title}\n\n{note}\n\n{markdown(rows)}'


def panels(titles: Sequence[str], columns: int = 3) -> tuple[Figure, list[Any]]:
    """Return a figure with one titled set of axes for each title."""
    columns = min(columns, len(titles))
    rows = -(-len(titles) // columns)
    figure = Figure(figsize=(max(4.2 * columns, 6), 3.6 * rows), constrained_layout=True)
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(len(titles))]
    for each, title in zip(axes, titles, strict=True):
        each.set_title(title.replace('$', r'\$'), fontsize=10)
        each.grid(alpha=0.25)
    return figure, axes


def draw_curves(axes: Any, xs: Sequence[float], curves: dict[str, np.ndarray]) -> None:
    """Draw each (seeds, len(xs)) array as its mean, in a band of one standard deviation."""
    for (label, values), colour, marker in zip(curves.items(), COLOURS, 'os^vD+x', strict=False):
        mean, band = values.mean(axis=0), spread(values)
        axes.plot(xs, mean, color=colour, marker=marker, fillstyle='none', label=label)
        axes.fill_between(xs, mean - band, mean + band, color=colour, alpha=0.12, linewidth=0)


def save(figure: Figure, path: Path) -> None:
    """Write a figure, with the last panel's legend in its first."""
    figure.axes[0].legend(*figure.axes[-1].get_legend_handles_labels(), fontsize=8)
    figure.savefig(path, dpi=110)
