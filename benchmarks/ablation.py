"""What each part of the default learner adds: the field protocol with one part changed."""

import dataclasses
import functools
import re

from benchmarks.timing import report

# isort: split
import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config
from terrain_al.experiments.evaluate import figures_of, mean_of
from terrain_al.experiments.protocol import field_protocol
from terrain_al.features.cells import FEATURES
from terrain_al.session.questions import Asking
from terrain_al.session.recipes import RECIPES


def changed(part, path, value):
    """Return a copy of a frozen parameter object with the field at a dotted path changed."""
    name, _, rest = path.partition('.')
    new = changed(getattr(part, name), rest, value) if rest else value
    return dataclasses.replace(part, **{name: new})


def recipe(path, value):
    return {'recipe': changed(RECIPES['default'], path, value)}


def without(pattern):
    features = (
        feature._replace(svm=0, frame=0) if re.search(pattern, name) else feature
        for name, feature in FEATURES.items()
    )
    return recipe('trainer.describer.features', tuple(features))


CHANGES = {  # Settings, or a recipe.
    'Nothing': {},
    'No histogram': without(' bin$'),
    'No context': without('^context'),
    'No position': without('^(row|side)$'),
    'No neighbourhood term': {'lambda1': 0},
    'lambda1 100 times larger': {'lambda1': 0.1},
    'Unweighted design': recipe('asking', Asking.plain()),
    'No weight for density': recipe('asking.density', 0),
    'No weight for clarity': recipe('asking.clarity', 0),
    'No weight for scarcity': recipe('asking.scarcity', 0),
    'An answer stays in its window': recipe('trainer.describer.region_cells', 0.01),
    'No kernel on frames': recipe('trainer.like_frames', 0),
    'No say in its own view': recipe('trainer.same_view', 0),
    'No answer is doubted': recipe('trainer.discount', 0),
    'No vote within the frame': recipe('trainer.landmarks', 0),
    'Nothing is unfamiliar': recipe('trainer.limits.familiar', 1e3),
    'No limit on the height of ground': recipe('trainer.limits.climb', 0),
    'LSBFE before the SVM': {'projection': 'lsbfe'},
    'The paper preset': {'preset': 'paper'},
}


def run(name, scene, seed):
    settings = {'preset': 'default', 'seed': seed} | CHANGES[name]
    tuned = settings.pop('recipe', None)
    return figures_of(field_protocol(scene, Config.from_preset(**settings), (25, 50), tuned))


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
