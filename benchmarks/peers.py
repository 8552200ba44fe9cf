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
from terrain_al.experiments.evaluate import mean_of
from terrain_al.session.questions import Asking
from terrain_al.session.recipes import RECIPES

BUDGETS = 10, 15, 20, 25, 30, 40, 50, 60, 80, 100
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
        return expit(np.multiply.outer(6 * self.decision, np.float32([-1, 1])))


@dataclasses.dataclass(frozen=True)
class PeerAsking(Asking):
    """Hands the choice of questions to one of scikit-activeml's strategies."""

    strategy: object = None

    def chooser(self, config, scale, pool):
        return Peer(self.strategy, config, scale, pool)


class Peer:
    """Asks a batch whenever the last is answered."""

    def __init__(self, strategy, config, scale, pool):
        self._strategy, self._config, self._scale, self._pool = strategy, config, scale, pool
        self._points = pool.descriptors.reshape(-1, len(scale)) * scale

    def order(self, training, waiting):
        return np.arange(len(waiting.descriptors))

    def pick(self, count, allowed, training, waiting):
        if len(waiting.descriptors):
            return np.zeros(0, int)
        free, answers = np.flatnonzero(allowed), training.values
        asked = training.examples.descriptors * self._scale
        # Only TypiClust can use a window answered unknown: it marks its cluster as covered.
        kept = (answers != UNKNOWN) | (self._strategy is TypiClust)
        X = np.vstack([self._points[free], asked[kept]])
        y = np.concatenate([np.full(len(free), np.nan), answers[kept] == GROUND])
        strategy, model = self._strategy, {}
        if strategy not in (RandomSampling, TypiClust):
            if training.model.ready:
                decision = training.model.decide(self._pool.descriptors, self._pool.summaries)
                model = {'clf': Verdicts(decision.ravel()[free]), 'fit_clf': False}
            else:
                strategy = RandomSampling
        seed = 1000 * self._config.seed + len(answers)
        return free[strategy(random_state=seed).query(X, y, batch_size=count, **model)]


def curve(name, scene, seed):
    strategy, batch = RIVALS[name]
    recipe = dataclasses.replace(RECIPES['default'], asking=PeerAsking(strategy=strategy))
    config = Config(seed=seed, batch_size=batch)
    run = protocol.field_protocol(scene, config, BUDGETS, recipe if strategy else None)
    return run.miou | run.safety


def answers_to_reach(ours, level):
    """Return where our curve first reaches a level, interpolated between budgets."""
    best = np.maximum.accumulate([ours[budget] for budget in BUDGETS])
    return f'{np.interp(level, best, BUDGETS):.0f}' if level <= best[-1] else 'over 100'


def accuracy(parsed):
    names = [name for name in RIVALS if re.search(parsed.only, name) or name == 'NPDOD']
    means = {name: mean_of(by_scene(functools.partial(curve, name), parsed)) for name in names}
    shown = [*protocol.BUDGETS, 'intruder', 'stranger', 'clear']
    rows = [
        [name, *(mean[key] for key in shown), answers_to_reach(means['NPDOD'], mean[100])]
        for name, mean in means.items()
    ]
    report([['Questions by', *shown, 'Answers that NPDOD needs for its mIoU at 100'], *rows])


def speed(size):
    pairs, session = pictured((640, 480)), Session(config=Config(pool_size=size))
    for pair in shifted(pairs, size):
        session.observe(*pair)
    learner, pool = teach(session, pairs)._learner, session._pool
    recipe = RECIPES['default']
    made_from, make_chooser = (
        (session.config, recipe.trainer.scale, pool.arrays()),
        recipe.asking.chooser,
    )
    state = 5, pool.unasked().ravel(), learner.training, learner.examples([])
    ready = make_chooser(*made_from)
    badge = cpu_ms(lambda: Peer(Badge, *made_from).pick(*state))
    ours = cpu_ms(lambda: make_chooser(*made_from).pick(*state)), cpu_ms(lambda: ready.pick(*state))
    return [f'{state[1].size:,}', badge, *(f'{ms:.1f} ({badge / ms:.1f}x)' for ms in ours)]


if __name__ == '__main__':
    parsed = options(__doc__)
    header = ['5 questions from', 'Badge, ms', 'NPDOD on a new pool', 'NPDOD on the same pool']
    report([header, *map(speed, (2000, 20000, 200000))])
    accuracy(parsed)
