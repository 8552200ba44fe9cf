"""Gu and Jin's Figures 3 and 4, and the other criteria: accuracy on the windows not picked."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.svm import SVC

from terrain_al.experiments.reproduce.reporting import (
    Results,
    Run,
    cell,
    draw_curves,
    panels,
    save,
    section,
)
from terrain_al.learning.designs import NPDOD
from terrain_al.learning.names import CRITERIA
from terrain_al.learning.npr import NPR, UNLABELLED
from terrain_al.learning.selectors import select

BUDGETS = tuple(range(10, 101, 10))
_LAMBDA1 = (0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10, 100, 1000)
_LAMBDA2 = (1e-5, 1e-3, 0.1, 10)
_CRITERIA_LAMBDA1 = (0, 1e-5, 1e-2, 10)
_BY_NAME = {
    'Random': 'random',
    'LapRDD': 'laprdd',
    'NPDOD': 'npdod',
    'AOD': 'aod',
    'DOD': 'dod',
    'EOD': 'eod',
    'TED': 'ted',
}
_FIGURE_3 = ('Random', 'NPR', 'LapRDD', 'NPDOD')
_GAUSSIAN = 'NPDOD, Gaussian'
_METHODS = (*_FIGURE_3, 'AOD', 'DOD', 'EOD', 'TED', 'Margin', _GAUSSIAN)
# The paper gives neither C nor its histograms' unit. A hundred times C is ten times the unit.
_C, _HARD_C = 1.0, 100.0
_HARD = f' C={_HARD_C:g}'
_SPREAD = 'Mean ± standard deviation over seeds.'


def _key(criterion: str, lambda1: float, lambda2: float = 1e-3) -> str:
    return f'{criterion} lambda1={lambda1:g} lambda2={lambda2:g}'


def run(X: np.ndarray, y: np.ndarray, seed: int) -> Run:
    """Return the accuracy at each budget of every method and setting, in percent."""

    @cache  # Many settings pick the same windows.
    def score(picked: tuple[int, ...], C: float) -> float:
        return _accuracy(partial(_svm, C=C), X, y, np.array(picked))

    def curve(order: np.ndarray, C: float) -> np.ndarray:
        return np.array([score(tuple(sorted(order[:k])), C) for k in BUDGETS])

    most = BUDGETS[-1]
    orders = {label: select(name, X, most, random_state=seed) for label, name in _BY_NAME.items()}
    orders[_GAUSSIAN] = NPDOD(kernel='gaussian').select(X, most)
    for criterion, lambda1 in product(CRITERIA, _CRITERIA_LAMBDA1):
        design = NPDOD(lambda1=lambda1, criterion=criterion)
        orders[_key(criterion, lambda1)] = design.select(X, most)
    npr = np.array([_accuracy(_npr, X, y, orders['Random'][:k]) for k in BUDGETS])

    measures: Run = {}
    for C, suffix in (_C, ''), (_HARD_C, _HARD):
        orders['Margin'] = _margin_order(X, y, seed, C)
        measures |= {label + suffix: curve(order, C) for label, order in orders.items()}
        measures['NPR' + suffix] = npr
    for lambda2 in _LAMBDA2:
        sweep = [NPDOD(lambda1=lambda1, lambda2=lambda2).select(X, most) for lambda1 in _LAMBDA1]
        for lambda1, order in zip(_LAMBDA1, sweep, strict=True):
            key = _key('D', lambda1, lambda2)
            measures[key] = curve(order, _C)
            measures[f'{key} changed'] = np.array(100 * np.mean(~np.isin(order, sweep[0])))
    return measures


def _svm(X: np.ndarray, y: np.ndarray, picked: np.ndarray, C: float) -> Any:
    return SVC(kernel='linear', C=C).fit(X[picked], y[picked])


def _npr(X: np.ndarray, y: np.ndarray, picked: np.ndarray) -> Any:
    known = np.where(np.isin(np.arange(len(y)), picked), y, UNLABELLED)
    return NPR(fit_intercept=False).fit(X, known)


def _accuracy(train: Callable, X: np.ndarray, y: np.ndarray, picked: np.ndarray) -> float:
    predicted = train(X, y, picked).predict(X) if np.ptp(y[picked]) else y[picked[0]]
    return 100 * np.delete(predicted == y, picked).mean()


def _margin_order(X: np.ndarray, y: np.ndarray, seed: int, C: float) -> np.ndarray:
    """Ask in batches of ten; until both classes are known, they are those of random."""
    order = np.empty(0, np.intp)
    for k in BUDGETS:
        if len(set(y[order])) < 2:
            order = select('margin', X, k, random_state=seed)
            continue
        rest = np.delete(np.arange(len(X)), order)
        decision = _svm(X, y, order, C).decision_function(X[rest])
        order = np.append(order, rest[select('margin', X[rest], k - len(order), decision=decision)])
    return order


def report(results: Results, out: Path) -> list[str]:
    """Draw the three figures, and return the tables."""
    _draw_accuracy(results, out)
    return [_methods(results), _logs(results), _sweep(results, out), _criteria(results, out)]


def _gain(results: Results, measure: str, suffix: str = '') -> str:
    """Return a curve's lead over random on the same samples, averaged over the budgets."""
    return cell((results[measure + suffix] - results['Random' + suffix]).mean(axis=1), '+')


def _draw_accuracy(results: Results, out: Path) -> None:
    shown = results.each() | {results.title: results}
    figure, axes = panels(list(shown))
    for each, part in zip(axes, shown.values(), strict=True):
        draw_curves(each, BUDGETS, {label: part[label] for label in _FIGURE_3})
        each.set(xlabel='labelled windows', ylabel='accuracy, %')
    save(figure, out / 'accuracy.png')


def _methods(results: Results) -> str:
    shown = 10, 30, 60, 100
    rows = [['Method', *(f'k = {k}' for k in shown), 'Gain', f'Gain, C = {_HARD_C:g}']]
    for label in _METHODS:
        cells = [cell(results[label][:, BUDGETS.index(k)]) for k in shown]
        gains = [_gain(results, label), _gain(results, label, _HARD)]
        rows.append([label, *cells, *(['', ''] if label == 'Random' else gains)])
    note = (
        f'Percent, with a linear SVM at C = {_C:g}; NPR is its own classifier. Gain is the lead '
        f'over random on the same windows, averaged over k = 10 to 100. {_SPREAD}'
    )
    return section(f'Accuracy ({results.title})', note, rows)


def _logs(results: Results) -> str:
    rows = [['Log', 'Random, k = 100', 'NPDOD, k = 60', *(f'{m} gain' for m in _FIGURE_3[1:])]]
    for name, part in results.each().items():
        ends = cell(part['Random'][:, -1]), cell(part['NPDOD'][:, BUDGETS.index(60)])
        rows.append([name, *ends, *(_gain(part, label) for label in _FIGURE_3[1:])])
    return section('Accuracy by log', _SPREAD, rows)


def _sweep(results: Results, out: Path) -> str:
    figure, axes = panels(['Where lambda1 starts to matter', f'NPDOD ({results.title})'])
    scores, changes = {}, {}
    for lambda2 in _LAMBDA2:
        keys, label = (
            [_key('D', lambda1, lambda2) for lambda1 in _LAMBDA1],
            f'lambda2 = {lambda2:g}',
        )
        scores[label] = np.stack([results[key].mean(axis=1) for key in keys], axis=1)
        changes[label] = np.stack([results[f'{key} changed'] for key in keys], axis=1)
    units = 'picks that lambda1 = 0 does not make, %', 'accuracy over k = 10 to 100, %'
    for each, curves, unit in zip(axes, (changes, scores), units, strict=True):
        draw_curves(each, _LAMBDA1[1:], {label: part[:, 1:] for label, part in curves.items()})
        each.axvline(NPDOD.lambda1, color='grey', linestyle=':', label="the paper's lambda1")
        each.set(xscale='log', xlabel='lambda1', ylabel=unit)
    axes[1].axhline(results['Random'].mean(), color='black', linestyle='--', label='random')
    save(figure, out / 'lambdas.png')

    rows = [['lambda1', *scores, 'Picks changed, %']]
    for index, lambda1 in enumerate(_LAMBDA1):
        changed = cell(results[f'{_key("D", lambda1)} changed'])
        rows.append([f'{lambda1:g}', *(cell(part[:, index]) for part in scores.values()), changed])
    note = (
        f'Accuracy averaged over k = 10 to 100; random has {cell(results["Random"].mean(axis=1))}. '
        f'The last column is against lambda1 = 0, at lambda2 = 0.001. {_SPREAD}'
    )
    return section(f'NPDOD by lambda1 and lambda2 ({results.title})', note, rows)


def _criteria(results: Results, out: Path) -> str:
    figure, axes = panels([f'lambda1 = {lambda1:g}' for lambda1 in _CRITERIA_LAMBDA1], columns=2)
    figure.suptitle(f'Criteria with the neighbourhood term ({results.title})'.replace('$', r'\$'))
    for each, lambda1 in zip(axes, _CRITERIA_LAMBDA1, strict=True):
        curves = {criterion: results[_key(criterion, lambda1)] for criterion in CRITERIA}
        draw_curves(each, BUDGETS, curves | {'random': results['Random']})
        each.set(xlabel='labelled windows', ylabel='accuracy, %')
    limits = [limit for each in axes for limit in each.get_ylim()]
    for each in axes:
        each.set_ylim(min(limits), max(limits))
    save(figure, out / 'criteria.png')

    rows = [['Criterion', 'C', *(f'lambda1 = {lambda1:g}' for lambda1 in _CRITERIA_LAMBDA1)]]
    for (C, suffix), criterion in product([(_C, ''), (_HARD_C, _HARD)], CRITERIA):
        gains = [_gain(results, _key(criterion, each), suffix) for each in _CRITERIA_LAMBDA1]
        rows.append([criterion, f'{C:g}', *gains])
    note = f'Gain over random; lambda1 = 0 is the classical design. {_SPREAD}'
    return section(f'Criteria with the neighbourhood term ({results.title})', note, rows)
