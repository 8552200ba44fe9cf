"""Fit the default recipe's numbers to the field protocol, by changing one at a time.

It prints each change that brings the figures nearer to their goals. Copy those into the frozen
classes by hand. Every frame is described once, and masks are scored at half size.
"""

import argparse
import dataclasses
import functools
import operator
import re
import zlib

from benchmarks.timing import report

# isort: split
import cv2
import numpy as np

from benchmarks import ranges
from benchmarks.scenes import GROUPS, changed, cut_outs, frames_of, scene_paths
from terrain_al import Config
from terrain_al.experiments import hazards, protocol
from terrain_al.experiments.operator import answer
from terrain_al.experiments.scores import mean_of
from terrain_al.features.cells import Cells
from terrain_al.frame import Frame
from terrain_al.learning.distances import nearest_distance
from terrain_al.logs.log import LogFrame
from terrain_al.session.progress import Progress
from terrain_al.session.recipes import RECIPES

# For each figure: what a point short of its goal costs, and its goal in each group of scenes.
GOALS = {
    'things': (2.0, 98, 98, 98),
    'hazy': (0.7, 95, 95, 95),
    'blind': (2.0, 100, 100, 100),
    'intruder': (0.5, 90, 90, 90),
    'phantom': (-0.7, 4, 7, 7),
    'overrun': (-0.7, 3, 20, 3),
    'elsewhere': (-0.3, 8, 20, 0),
    'mIoU 10': (0.5, 92, 80, 92),
    'mIoU 25': (0.5, 95, 84, 95),
    'mIoU 50': (1.0, 95, 84, 95),
    'upside down': (0.1, 100, 100, 100),
    'unknown': (-0.1, 8, 8, 8),
}
GROUP_WEIGHTS = 1, 1, 0.3
RANGE_WEIGHT = 0.2  # Of each point of the rendered world's ranges that lie within 5%.
BEYOND = 0.3  # What a point past its goal is worth, against one short of it.
WORTHWHILE = 0.3  # A smaller gain is taken for noise.
FACTOR = 1.6
STEPS = {  # Added and subtracted. The numbers with None are multiplied and divided by FACTOR.
    'trainer.guard.threshold': 0.08,
    'trainer.guard.legs': 0.15,
    'trainer.caution': 0.1,
    'trainer.describer.most_void': 0.15,
    'trainer.describer.plain_share': 0.05,
    'trainer.describer.plain_ground': 0.2,
    'trainer.describer.plain_void': 0.07,
    'trainer.feet.up': 2,
    'trainer.feet.down': 1,
    'trainer.feet.lowest': 0.1,
    'trainer.feet.least': 5,
    'trainer.familiarity.radius': 0.07,
    'trainer.guard.radius': 0.07,
    'trainer.trust.most_void': 0.04,
    'trainer.trust.radius': 0.05,
    'trainer.trust.hopeless': 0.2,
    'trainer.trust.share': 0.03,
    'trainer.trust.alike': 0.05,
    **dict.fromkeys(f'trainer.{name}' for name in ('ground_prior', 'path_prior', 'cost', 'leeway')),
    **dict.fromkeys(
        f'trainer.familiarity.{name}'
        for name in (
            'slack',
            'slope',
            'metric.opinions',
            'metric.hue',
            'metric.colour',
            'metric.histogram',
        )
    ),
    **dict.fromkeys(
        f'trainer.{metric}.{group}'
        for metric in ('metric', 'guard.metric')
        for group in ('opinions', 'embedding', 'hue', 'colour', 'histogram')
    ),
    **dict.fromkeys(f'asking.{name}' for name in ('boundary', 'clarity', 'sigma')),
}
_grids = {}


class Undecided(Cells):
    """Keeps the planes that a frame's emptiness is judged by, in place of that number."""

    def _emptiness(self, lower):
        return lower.copy()


class Remembering(Cells):
    """Gives a half-size picture the features of the frame that it was made from."""

    def _describe(self, bgr):
        if (key := zlib.crc32(bgr)) not in _grids:
            _grids[key] = Undecided()._describe(bgr)
        return dataclasses.replace(_grids[key], emptiness=self._emptiness(_grids[key].emptiness))


def halved(frame):
    small = cv2.resize(frame.bgr, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    _grids[zlib.crc32(small)] = Undecided().describe(frame)
    if isinstance(frame, LogFrame):
        return LogFrame(small, frame.truth[::2, ::2].copy())
    return Frame(small)


def prepared(scene):
    """Return a scene's frames, its trials and some frames upside down, at half size."""
    small = {frame: halved(frame) for frame in scene}
    trials = []
    for seed in range(2):
        for measure, frame, where in hazards.trials(
            protocol.held_out_frames(scene), cut_outs(), seed
        ):
            if measure == 'overrun' and not seed:
                trials.append(hazards.overrun_trial(small[frame]))
            elif measure in ('things', 'hazy') or (measure in GOALS and not seed):
                frame = small.get(frame) or halved(frame)
                trials.append(hazards.Trial(measure, frame, where[::2, ::2].copy()))
    turned = [halved(Frame(frame.bgr[::-1, ::-1].copy())) for frame in scene[::5]]
    return list(small.values()), trials, turned


def figures(recipe, scene, others, seed):
    frames, trials, turned = scene
    with protocol.observing(frames, Config(seed=seed), recipe) as session:
        models = [answer(session, count) for count in (10, 15, 25)]
        row = {'unknown': session.counts()['unknown']}
    confusions = protocol.accuracy(models, protocol.held_out_frames(frames))
    row |= {f'mIoU {n}': each.miou for n, each in zip((10, 25, 50), confusions, strict=True)}
    feet = [trial for _, theirs, _ in others for trial in theirs if trial.measure == 'overrun']
    row['elsewhere'] = hazards.hazards(models[-1], feet[seed % 4 :: 4])['overrun']
    row['upside down'] = 100 * np.mean([bool(models[-1].fault(frame)) for frame in turned])
    return row | hazards.hazards(models[-1], trials)


def judged(recipe, groups, seeds):
    """Return the recipe's merit, and each group's figures."""
    errors = [error for h in ranges.HEIGHTS for *_, error in ranges.errors(h, recipe, seeds[0])]
    within = 100 * np.mean(np.abs(errors) <= 5)
    merit, table = RANGE_WEIGHT * within, []
    for column, (name, scenes) in enumerate(groups.items()):
        rows = [
            figures(recipe, scene, [s for s in scenes if s is not scene and name in GROUPS], seed)
            for scene in scenes
            for seed in seeds
        ]
        mean = mean_of(rows)
        leads = np.array([goal[0] * (mean[key] - goal[1 + column]) for key, goal in GOALS.items()])
        merit += GROUP_WEIGHTS[column] * np.nansum(np.minimum(leads, BEYOND * leads))
        table.append([name, *(mean[key] for key in GOALS), within])
    return merit, table


def novelty(groups):
    """Return the bounds for `Progress.new_terrain`: it must part a scene from the next."""
    own, other = [], []
    for name in GROUPS:
        summaries = [
            [
                np.array([Remembering().describe(frame).summary for frame in half(frames)])
                for half in (protocol.teaching_frames, protocol.held_out_frames)
            ]
            for frames, *_ in groups[name]
        ]
        for (taught, held), (following, _) in zip(
            summaries, summaries[1:] + summaries[:1], strict=True
        ):
            own.append(np.median(nearest_distance(held, taught)))
            other.append(np.median(nearest_distance(following[-Progress.recent_views :], taught)))
    return max(own), min(other)


def load():
    groups = scene_paths(odd=True).items()
    return {name: [prepared(frames_of(scene)) for scene in scenes] for name, scenes in groups}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--rounds', type=int, default=1)
    parser.add_argument('--seeds', type=int, default=3)
    parser.add_argument('--only', default='', help='change the numbers that match this pattern')
    options = parser.parse_args()
    groups, recipe = load(), RECIPES['default']
    print('progress.new_terrain must lie between {:.2f} and {:.2f}.\n'.format(*novelty(groups)))
    recipe = changed(recipe, 'trainer.describer', Remembering())
    # These are not the seeds of the published figures.
    judge = functools.partial(judged, groups=groups, seeds=range(100, 100 + options.seeds))
    best, table = judge(recipe)
    report([['Before', *GOALS, 'ranges'], *table])
    for path in [path for path in STEPS if re.search(options.only, path)] * options.rounds:
        value, step = operator.attrgetter(path)(recipe), STEPS[path]
        for tried in (value + step, value - step) if step else (value * FACTOR, value / FACTOR):
            candidate = changed(recipe, path, type(value)(float(f'{tried:.2g}')))
            merit, rows = judge(candidate)
            if merit > best + WORTHWHILE:
                print(f'{path} = {tried:.2g} gains {merit - best:.1f}', flush=True)
                recipe, best, table = candidate, merit, rows
                break
    report([['After', *GOALS, 'ranges'], *table])


if __name__ == '__main__':
    main()
