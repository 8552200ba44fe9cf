"""What the gallery marks as doubted when one answer is wrong: python -m benchmarks.doubts

After 56 true answers, ten of them are reversed, one at a time. A slip is an answer reversed on a
window that the model was sure of: sky called ground, say.
"""

from benchmarks.timing import report  # isort: split

import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config
from terrain_al.experiments import operator, protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.logs.log import LogFrame
from terrain_al.session.records import DOUBTED

BOUNDS = (0.5, 0.6, DOUBTED, 0.8)
OPPOSITE = {'ground': 'obstacle', 'obstacle': 'ground'}
SURE = 0.25  # The doubt of a true answer that the other labels bear out.


def run(frames: list[LogFrame], seed: int) -> dict:
    """Return by bound the labels marked, and the percentage of wrong ones and slips among them."""
    session, trials = protocol.observing(frames, Config(seed=seed)), []
    operator.answer(session, 56)
    decided = [label for label in session.labels() if label.answer in OPPOSITE]
    for at in np.random.default_rng(seed).permutation(len(decided))[:10]:
        label, figures = decided[at], {}
        session.answer(label.id, OPPOSITE[label.answer])
        doubts = {each.id: each.doubt for each in session.labels()}
        session.undo()
        for bound in BOUNDS:
            found = 100.0 * (doubts[label.id] >= bound)
            figures[bound, 'marked'] = sum(doubt >= bound for doubt in doubts.values())
            figures[bound, 'wrong'] = found
            figures[bound, 'slip'] = found if label.doubt < SURE else np.nan
        trials.append(figures)
    return mean_of(trials)


def main() -> None:
    given = options(__doc__)
    paths = [path for group in given.groups.values() for path in group]
    mean = mean_of(by_scene(run, paths, given.seeds))
    rows = [['Doubted from', 'Marked, of 56', 'Wrong answers marked, %', 'Slips marked, %']]
    rows += [[b, *(f'{mean[b, n]:.1f}' for n in ('marked', 'wrong', 'slip'))] for b in BOUNDS]
    report(rows)


if __name__ == '__main__':
    main()
