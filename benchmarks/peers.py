"""Our questions against scikit-activeml's, in the same Session: accuracy by answers, and time."""

import dataclasses
import functools
import re

from benchmarks.timing import cpu_ms, report

# isort: split
import numpy as np
from scipy.special import expit
from skactiveml.base import SkactivemlClassifier
from skactiveml.pool import Badge, Falcun, RandomSampling, TypiClust, UncertaintySampling

from benchmarks.scenes import by_scene, options, pictured, shifted, teach
from terrain_al import Config, Session
from terrain_al.classes import GROUND, UNKNOWN
from terrain_al.experiments import protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.session.questions import Asking, Situation
from terrain_al.session.recipes import RECIPES

BUDGETS = 10, 15, 25, 50, 100
MARGIN = functools.partial(UncertaintySampling, method='margin_sampling')
RIVALS = {  # The strategy, and how many questions it picks at once.
    'NPDOD': (None, 5),
    'Random': (RandomSampling, 5),
    'Margin': (MARGIN, 5),
    'TypiClust': (TypiClust, 5),
    'Falcun': (Falcun, 5),
    'Badge': (Badge, 5),
    'Margin, one at a time': (MARGIN, 1),
}


class Verdicts(SkactivemlClassifier):
    """Hands scikit-activeml the decision values of our SVM for its candidates."""

    def __init__(self, decision=None, classes=(0, 1), missing_label=np.nan):
        super().__init__(classes=classes, missing_label=missing_label)
        self.decision = decision

    def fit(self, X, y, sample_weight=None):
        raise NotImplementedError('the Session trains it')

    def predict_proba(self, X):
        assert len(X) == len(self.decision)
        # This slope makes p (1 - p) proportional to the weight in our own design.
        return expit(np.multiply.outer(2 * Asking.boundary * self.decision, np.float32([-1, 1])))


@dataclasses.dataclass(frozen=True)
class Peer(Asking):
    """Asks a batch by one of scikit-activeml's strategies whenever the last is answered."""

    strategy: object = None

    def order(self, now):
        return np.arange(len(now.waiting))

    def pick(self, count, pool, allowed, now):
        if len(now.waiting):
            return np.zeros(0, int)
        training, scale = now.training, now.trainer.scale
        free, answers = np.flatnonzero(allowed), training.values
        candidates, asked = pool.descriptors[free], training.examples.descriptors
        # Only TypiClust can use a window answered unknown: it marks its cluster as covered.
        kept = (answers != UNKNOWN) | (self.strategy is TypiClust)
        X = np.vstack([candidates, asked[kept]]) * scale
        y = np.concatenate([np.full(len(free), np.nan), answers[kept] == GROUND])
        strategy, model = self.strategy, {}
        if strategy not in (RandomSampling, TypiClust):
            if training.model.ready:
                model = {'clf': Verdicts(training.model.decide(candidates)), 'fit_clf': False}
            else:
                strategy = RandomSampling
        seed = 1000 * now.config.seed + len(answers)
        return free[strategy(random_state=seed).query(X, y, batch_size=count, **model)]


def curve(name, scene, seed):
    strategy, batch = RIVALS[name]
    recipe = dataclasses.replace(RECIPES['default'], asking=Peer(strategy=strategy))
    config = Config(seed=seed, batch_size=batch)
    tuned, measures = recipe if strategy else None, ('phantom', 'overrun')
    run = protocol.field_protocol(scene, config, BUDGETS, tuned, measures=measures)
    return run.miou | run.safety


def answers_to_reach(ours, level):
    """Return where our curve first reaches a level, interpolated between budgets."""
    best = np.maximum.accumulate([ours[budget] for budget in BUDGETS])
    return f'{np.interp(level, best, BUDGETS):.0f}' if level <= best[-1] else 'over 100'


def accuracy(group, scenes, parsed):
    names = [name for name in RIVALS if re.search(parsed.only, name) or name == 'NPDOD']
    means = {
        name: mean_of(by_scene(functools.partial(curve, name), scenes, parsed.seeds))
        for name in names
    }
    shown = [*protocol.BUDGETS, 'phantom', 'overrun']
    rows = [
        [name, *(f'{mean[key]:.1f}' for key in shown), answers_to_reach(means['NPDOD'], mean[50])]
        for name, mean in means.items()
    ]
    report([[f'Questions, {group}', *shown, 'Answers that NPDOD needs for its mIoU at 50'], *rows])


def speed(size):
    pairs, session = pictured((640, 480)), Session(config=Config(pool_size=size))
    for pair in shifted(pairs, size):
        session.observe(*pair)
    training, pool = teach(session, pairs)._learner.training, session._pool
    none = training.examples.descriptors[:0]
    now = Situation(session.config, RECIPES['default'].trainer, training, none)
    state = 5, pool.arrays(), pool.unasked().ravel(), now
    badge, ours = (
        cpu_ms(functools.partial(a.pick, *state)) for a in (Peer(strategy=Badge), Asking())
    )
    return [f'{state[2].size:,}', badge, f'{ours:.2f} ({badge / ours:.1f}x)']


if __name__ == '__main__':
    parsed = options(__doc__, odd=True)
    sizes = 2000, Config().pool_size, 20000, 200000
    report([['5 questions from', 'Badge, ms', 'NPDOD, ms'], *map(speed, sizes)])
    for group, scenes in parsed.groups.items():
        accuracy(group, scenes, parsed)
