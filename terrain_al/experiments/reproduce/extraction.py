"""LSBFE against BFE, PCA and LDA, by nearest-neighbour accuracy with few samples per class."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import FunctionTransformer

from terrain_al.experiments.reproduce import reporting
from terrain_al.experiments.reproduce.reporting import Results, Run
from terrain_al.learning.lsbfe import BFE, LSBFE

_PER_CLASS = (2, 3, 5, 10, 20)
_SPLITS = 5
_METHODS = {
    'LSBFE': LSBFE,
    'LSBFE, Hamming': lambda: LSBFE(metric='hamming'),
    'BFE': BFE,
    'PCA': lambda: PCA(0.95, svd_solver='full'),
    'LDA': LinearDiscriminantAnalysis,
    'No projection': FunctionTransformer,
}


def run_on_digits(seed: int) -> Run:
    """Do `run` on the 8x8 handwritten digits that come with scikit-learn."""
    X, y = load_digits(return_X_y=True)
    return run(X, y, seed)


def run(X: np.ndarray, y: np.ndarray, seed: int) -> Run:
    """Return each method's accuracy for each training size, in percent, over a few splits."""
    rng, X = np.random.default_rng(seed), X.astype(float)
    members = [np.flatnonzero(y == value) for value in np.unique(y)]
    scores = {label: np.zeros(len(_PER_CLASS)) for label in _METHODS}
    for column, size in list(enumerate(_PER_CLASS)) * _SPLITS:
        groups = [rng.choice(rows, size, replace=False) for rows in members]
        train = np.concatenate(groups)
        # PCA and LDA divide by the scatter, and flat colours can leave none.
        varied = any(np.ptp(X[rows], axis=0).any() for rows in groups)
        for label, make in _METHODS.items():
            features = make().fit(X[train], y[train]).transform(X) if varied else X
            features = features if features.size else X
            predicted = y[train][pairwise_distances_argmin(features, features[train])]
            scores[label][column] += 100 * np.delete(predicted == y, train).mean() / _SPLITS
    return scores


def report(by_features: dict[str, Results], out: Path) -> list[str]:
    """Draw a panel, and return a table, for each kind of features."""
    shown = {
        kind if kind == results.title else f'window {kind}, {results.title}': results
        for kind, results in by_features.items()
    }
    figure, panels = reporting.panels(list(shown))
    sections = []
    for axes, (title, results) in zip(panels, shown.items(), strict=True):
        curves = {label: results[label] for label in _METHODS}
        reporting.draw_curves(axes, _PER_CLASS, curves)
        axes.set(xlabel='samples per class', ylabel='accuracy, %', xticks=_PER_CLASS)
        rows = [['Samples per class', *map(str, _PER_CLASS)]]
        rows += [[label, *map(reporting.cell, values.T)] for label, values in curves.items()]
        lead = curves['LSBFE'] - curves['BFE']
        rows.append(['LSBFE less BFE', *(reporting.cell(column, '+') for column in lead.T)])
        note = 'Nearest-neighbour accuracy, %. Mean ± standard deviation over seeds.'
        sections.append(reporting.section(f'Feature extraction ({title})', note, rows))
    reporting.save(figure, out / 'extraction.png')
    return sections
