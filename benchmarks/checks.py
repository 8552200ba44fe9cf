"""Whether the check tells the truth: python -m benchmarks.checks [LOG ...]

The first table compares its intervals with the true rates on the near part of the held-out frames.
The second follows "enough" through 150 answers, of which some may be wrong.
"""

import itertools

from benchmarks.timing import report  # isort: split

import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config
from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.experiments import operator, protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.images.masks import as_answers
from terrain_al.session.checking import Checking

FLIPPED = {'ground': 'obstacle', 'obstacle': 'ground', 'unknown': 'unknown'}
WRONG = {'none': (0, 0), '15%': (0.15, 0), '30%': (0.3, 0), '30% after 70': (0.3, 70)}


def true_rates(model, frames):
    counts = np.zeros((2, 2))
    for frame in frames:
        near = np.s_[round(Checking.near * len(frame.truth)) :]
        ground, truth = model.segment(frame).mask[near] == GROUND, as_answers(frame.truth)[near]
        for row, (value, wrong) in enumerate([(OBSTACLE, ground), (GROUND, ~ground)]):
            counts[row] += (
                np.count_nonzero(wrong & (truth == value)),
                np.count_nonzero(truth == value),
            )
    return counts[:, 0] / counts[:, 1]


def coverage(frames, seed):
    """Check after 10 answers, and after 10 more each time."""
    session, rows = protocol.observing(frames, Config(seed=seed)), []
    for _ in range(3):
        truths = true_rates(operator.answer(session, 10), protocol.held_out_frames(frames))
        session.check()
        while session.status().checking:
            operator.answer(session, 1)
        if score := session.status().score:
            row = {}
            for name, truth in zip(('missed', 'blocked'), truths, strict=True):
                low, high = getattr(score, name).interval
                row |= {f'{name}: covered': 100.0 * (low <= truth <= high)}
                row |= {f'{name}: true': 100 * truth, f'{name}: width': 100 * (high - low)}
            rows.append(row)
    return mean_of(rows)


def enough(frames, seed):
    held_out, figures = list(protocol.held_out_frames(frames)), {}
    best = operator.answer(protocol.observing(frames, Config(seed=seed)), 200)
    best = protocol.accuracy([best], held_out)[0].miou
    for case, (share, start) in WRONG.items():
        session, rng = protocol.observing(frames, Config(seed=seed)), np.random.default_rng(seed)
        shown, short = [], [0.0]
        for count in range(150):
            query = session.queries()[0]
            word = operator.answer_from(query.tag, query)
            session.answer(
                query.id, FLIPPED[word] if count >= start and rng.random() < share else word
            )
            shown.append(session.status().enough)
            if shown[-1] and (count % 10 == 9 or not shown[-2]):
                short.append(best - protocol.accuracy([session.model], held_out)[0].miou)
        figures |= {
            (case, 'Shown, % of runs'): 100.0 * any(shown),
            (case, 'First, answers'): shown.index(True) + 1 if any(shown) else np.nan,
            (case, 'Times withdrawn'): sum(a > b for a, b in itertools.pairwise(shown)),
            (case, 'Over 5 short, % of runs'): 100.0 * (max(short) > 5),
        }
    return figures


def main():
    given = options(__doc__)
    paths = [path for group in given.groups.values() for path in group]
    scenes = by_scene(coverage, paths, given.seeds)
    rows = [[path.name, *scene.values()] for path, scene in zip(paths, scenes, strict=True)]
    report([['Scene', *scenes[0]], *rows, ['mean', *mean_of(scenes).values()]])
    scenes = by_scene(enough, paths, given.seeds)
    mean = mean_of(scenes)
    columns = list(dict.fromkeys(column for _, column in mean))
    rows = [[case, *(mean[case, column] for column in columns)] for case in WRONG]
    report([['Wrong answers', *columns], *rows])


if __name__ == '__main__':
    main()
