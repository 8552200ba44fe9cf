"""What each part of the default learner adds: the field protocol with one part changed."""

import contextlib
import functools
import re
from unittest.mock import patch

from benchmarks.timing import report

# isort: split
import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config
from terrain_al.experiments.evaluate import figures_of, mean_of
from terrain_al.experiments.protocol import field_protocol
from terrain_al.session import agenda, questions, recipes
from terrain_al.vision import descriptor, familiarity, segmenter


@contextlib.contextmanager
def reweighted(change):
    """Change the features' weights in place, as several modules hold the arrays."""
    arrays = descriptor.SVM_SCALE, descriptor.FRAME_SCALE
    before = np.copy(arrays)
    for weights in arrays:
        weights[:] = change(weights * descriptor.SPREAD) / descriptor.SPREAD
    try:
        yield
    finally:
        for weights, old in zip(arrays, before, strict=True):
            weights[:] = old


def without(pattern):
    kept = [not re.search(pattern, name) for name in descriptor.FEATURES]
    return reweighted(lambda weights: weights * kept)


def equal(weights):
    return (weights > 0) * np.sqrt(np.mean(weights[weights > 0] ** 2))


CHANGES = {  # Settings, or a function that returns a patch.
    'Nothing': {},
    'No histogram': lambda: without(' bin$'),
    'No context': lambda: without('^context'),
    'No position': lambda: without('^(row|side)$'),
    'Equal feature weights': lambda: reweighted(equal),
    'No neighbourhood term': {'lambda1': 0},
    'lambda1 100 times larger': {'lambda1': 0.1},
    'Unweighted design': lambda: patch.object(agenda, 'make_chooser', questions.Chooser),
    'No weight for density': lambda: patch.object(questions, 'DENSITY', 0),
    'No weight for clarity': lambda: patch.object(questions, 'CLARITY', 0),
    'No weight for scarcity': lambda: patch.object(questions, 'SCARCITY', 0),
    'An answer stays in its window': lambda: patch.object(recipes, 'REGION_CELLS', 0.01),
    'No kernel on frames': lambda: patch.object(segmenter, 'LIKE_FRAMES', 0),
    'No say in its own view': lambda: patch.object(segmenter, 'SAME_VIEW', 0),
    'No answer is doubted': lambda: patch.object(recipes, 'DISCOUNT', 0),
    'No vote within the frame': lambda: patch.object(
        segmenter, 'reconsider', lambda *given: given[1]
    ),
    'Nothing is unfamiliar': lambda: patch.object(segmenter, 'FAMILIAR', 1e3),
    'No limit on the height of ground': lambda: patch.object(familiarity, 'CLIMB', 0),
    'LSBFE before the SVM': {'projection': 'lsbfe'},
    'The paper preset': {'preset': 'paper'},
}


def run(name, scene, seed):
    change = CHANGES[name]
    settings = {'preset': 'default', 'seed': seed} | ({} if callable(change) else change)
    with change() if callable(change) else contextlib.nullcontext():
        return figures_of(field_protocol(scene, Config.from_preset(**settings), (25, 50)))


if __name__ == '__main__':
    parsed = options(__doc__)
    names = [name for name in CHANGES if re.search(parsed.only, name) or name == 'Nothing']
    results = {name: by_scene(functools.partial(run, name), parsed) for name in names}
    miou = {name: np.array([row['mIoU 50'] for row in rows]) for name, rows in results.items()}
    table = [['Changed', *results['Nothing'][0], 'Scenes that lose']]
    for name, rows in results.items():
        figures = (f'{value:.1f}' for value in mean_of(rows).values())
        table.append([name, *figures, int(np.sum(miou[name] < miou['Nothing']))])
    report(table)
