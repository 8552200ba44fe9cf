"""What the robot learns with no answers: in the rendered world, and from real depth."""

import argparse
import dataclasses
import itertools
import os
from pathlib import Path

from benchmarks.timing import report

# isort: split
import cv2
import numpy as np

from terrain_al import Config, Lens, Robot, Session, Shaper
from terrain_al.classes import GROUND
from terrain_al.experiments.operator import answer, show
from terrain_al.experiments.protocol import accuracy
from terrain_al.images.sizes import resize_mask
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import RoughLog

REAL = 'lab', 'cabinet'
SPLITS = {  # Which frames teach.
    'The first half': lambda index, count: index < count // 2,
    'Every other five frames': lambda index, _: index // 5 % 2 == 0,
}


def self_taught(frames, seed=0, recipe=None):
    session, shaper = Session(None, Config(seed=seed), recipe=recipe), Shaper()
    session.self_teaching = Robot(radius=0.25)
    for frame in frames:
        session.observe(frame if frame.relief else shaper.shape(frame))
    return session


def answered(frames, seed):
    session = Session(None, Config(seed=seed))
    show(session, frames)
    return answer(session, 50)


def rendered(seed):
    """Return the mIoU of colour alone in another park, after a minute's drive."""
    frames = list(RoughLog(seed))
    blind = [dataclasses.replace(frame, depth=None) for frame in frames]
    models = [answered(frames, seed), *(self_taught(each, seed).model for each in (frames, blind))]
    return [each.miou for each in accuracy(models, RoughLog(seed + 100, frames=60, rate=1))]


def agreement(folder, split, **how):
    """Return how often colour alone agrees with depth, on the half of a log that did not teach."""
    shaper = Shaper(handheld=True)
    frames = [shaper.shape(dataclasses.replace(frame, mount=None)) for frame in open_log(folder)]
    teaches = [SPLITS[split](index, len(frames)) for index in range(len(frames))]
    model, right, judged = finished(itertools.compress(frames, teaches), **how), 0, 0
    for frame in (frame for frame, taught in zip(frames, teaches, strict=True) if not taught):
        verdict = resize_mask(frame.relief.verdict, frame.bgr.shape)
        ground = model.segment(frame.bgr).mask == GROUND
        right += np.count_nonzero((ground == (verdict == GROUND)) & (verdict > 0))
        judged += np.count_nonzero(verdict)
    return 100 * right / judged


def finished(frames, seed=0, recipe=None):
    session = self_taught(frames, seed, recipe)
    while session.teach_itself():
        pass
    return session.model


def small_things(folder):
    """Yield the share of the floor, and of each thing, that is called ground in each frame."""
    for frame in open_log(folder):
        lens = Lens(640, 360, 460, 460, 319.5, 179.5)  # The nominal lens of its camera.
        frame = Shaper().shape(dataclasses.replace(frame, lens=lens))
        model, (count, things) = finished([frame]), cv2.connectedComponents(frame.truth // 2)
        for senses, seen in ('colour', frame.bgr), ('colour and depth', frame):
            ground = model.segment(seen).mask == GROUND
            shares = ', '.join(f'{ground[things == n].mean():.0%}' for n in range(1, count))
            yield [frame.name, senses, f'{ground[frame.truth == GROUND].mean():.1%}', shares]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    scores = np.array([rendered(seed) for seed in seeds])
    names = '50 answers', 'None, with depth', 'None, with odometry alone'
    losses = (scores[:, :1] - scores).T
    rows = (
        [name, f'{score:.1f}', f'{loss.mean():.1f}', f'{loss.max():.1f}']
        for name, score, loss in zip(names, scores.mean(axis=0), losses, strict=True)
    )
    report([['Answers', 'mIoU', 'Less than with 50', 'At worst'], *rows])
    if data := os.environ.get('TERRAIN_AL_DATA'):
        rows = [['Colour agrees with real depth, taught on', *REAL]]
        for split in SPLITS:
            shares = (
                [agreement(Path(data, 'depth', name), split, seed=seed) for seed in seeds]
                for name in REAL
            )
            rows.append([split, *(f'{np.mean(each):.1f}%' for each in shares)])
        report(rows)
        head = ['Small things', 'By', 'Floor called ground', 'Each thing called ground']
        report([head, *small_things(Path(data, 'depth', 'small_things'))])


if __name__ == '__main__':
    main()
