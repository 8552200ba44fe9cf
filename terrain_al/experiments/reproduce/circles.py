"""Gu and Jin's Figure 1: do a design's picks reach the inner of two circles?"""

from pathlib import Path

import numpy as np

from terrain_al.experiments.reproduce import reporting
from terrain_al.experiments.reproduce.reporting import COLOURS, Results, Run
from terrain_al.learning.selectors import make_selector

# The paper gives the numbers of points. The radii, the noise and the number of picks are ours.
_OUTER, _INNER, _PICKS, _DRAWS = 20, 10, 6, 20
_KERNELS: dict[str, dict] = {
    'linear': {},
    'Gaussian': {'kernel': 'gaussian'},
    'Gaussian, sigma = 1': {'kernel': 'gaussian', 'sigma': 1.0},  # The gap between the circles.
}
_DESIGNS = {
    f'{name.upper()}, {kernel}': make_selector(name, **params)
    for kernel, params in _KERNELS.items()
    for name in ('aod', 'ted', 'npdod')
}


def two_circles(rng: np.random.Generator) -> np.ndarray:
    """Return 20 noisy points at radius 2, then 10 at radius 1."""
    turns = np.concatenate([np.arange(_OUTER) / _OUTER, np.arange(_INNER) / _INNER])
    points = np.repeat([2, 1], [_OUTER, _INNER]) * np.exp(2j * np.pi * turns)
    return np.c_[points.real, points.imag] + rng.normal(0, 0.05, (len(points), 2))


def run(seed: int) -> Run:
    """Return, for each design, which of its picks are on the inner circle: (draws, points)."""
    rng = np.random.default_rng(seed)
    draws = [two_circles(rng) for _ in range(_DRAWS)]
    return {
        label: np.array([design.select(X, len(X)) >= _OUTER for X in draws])
        for label, design in _DESIGNS.items()
    }


def report(results: Results, out: Path) -> list[str]:
    """Draw the first seed's first draw, and return the table of all."""
    X = two_circles(np.random.default_rng(0))
    figure, panels = reporting.panels(list(_DESIGNS))
    for axes, design in zip(panels, _DESIGNS.values(), strict=True):
        picked = X[design.select(X, _PICKS)]
        axes.plot(*X.T, '.', color=COLOURS[0], label='pool')
        axes.plot(*picked.T, 'o', color=COLOURS[3], fillstyle='none', markersize=9, label='picked')
        for order, point in enumerate(picked, 1):
            axes.annotate(str(order), point, xytext=(6, 5), textcoords='offset points')
        axes.set(aspect='equal', xlim=(-2.8, 2.8), ylim=(-2.8, 2.8))
    reporting.save(figure, out / 'circles.png')

    rows = [['Design', 'First pick on the inner circle', f'Inner picks of the first {_PICKS}']]
    for label in _DESIGNS:
        inner = np.concatenate(results[label])
        counts = inner.argmax(axis=1) + 1, inner[:, :_PICKS].sum(axis=1)
        rows.append([label, *map(reporting.cell, counts)])
    note = (
        f'{_OUTER} points lie on the outer circle and {_INNER} on the inner. '
        f'Mean ± standard deviation over {len(inner)} draws.'
    )
    return [reporting.section('Two circles', note, rows)]
