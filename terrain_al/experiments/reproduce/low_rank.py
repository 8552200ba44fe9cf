"""How near the low-rank form of nonlinear NPDOD comes to the exact one."""

from pathlib import Path

import numpy as np

from terrain_al.experiments.reproduce import reporting
from terrain_al.experiments.reproduce.reporting import Results, Run
from terrain_al.learning.designs import NPDOD
from terrain_al.learning.graph import reconstruction_penalty, reconstruction_weights
from terrain_al.learning.kernels import Kernel, kernel_rows, typical_distance

_LANDMARKS = (16, 32, 64, 128, 256, 512)
_PICKS = 100
_SHARED, _REACHED = 'Exact picks found, %', 'Exact rise in log det reached, %'


def run(X: np.ndarray, seed: int) -> Run:
    """Judge each low-rank form's picks by the exact form's own objective, equation 26."""
    design = NPDOD(kernel='gaussian', random_state=seed)
    rows = kernel_rows(Kernel('gaussian', typical_distance(X)), X, X)
    prior = design.lambda1 * reconstruction_penalty(
        rows, reconstruction_weights(X, design.n_neighbors)
    )
    covariance = rows @ np.linalg.solve(prior + design.lambda2 * np.eye(len(prior)), rows.T)

    def rise(picks: np.ndarray) -> float:
        return np.linalg.slogdet(np.eye(_PICKS) + covariance[np.ix_(picks, picks)])[1]

    exact = design.select(X, _PICKS)
    forms = [design.set_params(n_components=count).select(X, _PICKS) for count in _LANDMARKS]
    return {
        _SHARED: np.array([100 * np.isin(exact, picks).mean() for picks in forms]),
        _REACHED: np.array([100 * rise(picks) / rise(exact) for picks in forms]),
    }


def report(results: Results, out: Path) -> list[str]:
    """Draw the approach, and return its table."""
    title = f'Low-rank against exact Gaussian NPDOD ({results.title})'
    curves = {measure: results[measure] for measure in (_SHARED, _REACHED)}
    figure, (axes,) = reporting.panels([title])
    reporting.draw_curves(axes, _LANDMARKS, curves)
    axes.set_xscale('log', base=2)
    axes.set(xlabel='landmarks', ylabel='%', xticks=_LANDMARKS, xticklabels=_LANDMARKS)
    reporting.save(figure, out / 'low_rank.png')
    rows = [['Landmarks', *map(str, _LANDMARKS)]]
    rows += [[measure, *map(reporting.cell, values.T)] for measure, values in curves.items()]
    return [reporting.section(title, f'{_PICKS} picks from the same windows.', rows)]
