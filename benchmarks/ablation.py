"""What each part of the default learner adds: the field protocol with one part taken out."""

import dataclasses
import functools
import re

from benchmarks.timing import report

# isort: split
import numpy as np

from benchmarks.scenes import by_scene, changed, cut_outs, options
from terrain_al import Config
from terrain_al.experiments.evaluate import figures_of
from terrain_al.experiments.protocol import field_protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.session.questions import Asking
from terrain_al.session.recipes import RECIPES

COLUMNS = 'mIoU 10', 'mIoU 50', 'things', 'phantom', 'overrun'


def recipe(changes):
    return {
        'recipe': functools.reduce(
            lambda r, pair: changed(r, *pair), changes.items(), RECIPES['default']
        )
    }


def without(*groups):
    """Take groups of features out of every comparison of two windows, the design's included."""
    metrics = 'trainer.metric', 'trainer.guard.metric', 'trainer.familiarity.metric'
    return recipe({f'{metric}.{group}': 0 for metric in metrics for group in groups})


CHANGES = {  # Settings, or a recipe.
    'Nothing': {},
    'No histogram': without('histogram'),
    'No colour at all': without('histogram', 'colour', 'hue'),
    'No embedding': without('embedding'),
    'No prior from the network': recipe({'trainer.ground_prior': 0, 'trainer.path_prior': 0}),
    'No guard for things': recipe({'trainer.guard.threshold': np.inf}),
    'No legs under a body': recipe({'trainer.guard.legs': 0}),
    'Feet are not moved': recipe({'trainer.feet.least': 255}),
    'No label vouches': recipe({'trainer.guard.most_vouchers': 0}),
    'Nothing is unfamiliar': recipe({'trainer.familiarity.slope': 0}),
    'No neighbourhood term': {'lambda1': 0},
    'No weights in the design': recipe(
        {'asking': dataclasses.replace(Asking(), boundary=0, clarity=0)}
    ),
    'LSBFE before the SVM': {'projection': 'lsbfe'},
    'The paper preset': {'preset': 'paper'},
}


def run(name, scene, seed):
    settings = {'preset': 'default', 'seed': seed} | CHANGES[name]
    tuned = settings.pop('recipe', None)
    config = Config.from_preset(**settings)
    return figures_of(field_protocol(scene, config, (10, 50), tuned, cut_outs(), COLUMNS))


if __name__ == '__main__':
    parsed = options(__doc__, odd=True)
    names = [name for name in CHANGES if re.search(parsed.only, name) or name == 'Nothing']
    for group, scenes in parsed.groups.items():
        means = (mean_of(by_scene(functools.partial(run, n), scenes, parsed.seeds)) for n in names)
        rows = ([f'{mean[column]:.1f}' for column in COLUMNS] for mean in means)
        report(
            [
                [f'Changed, {group}', *COLUMNS],
                *([n, *row] for n, row in zip(names, rows, strict=True)),
            ]
        )
