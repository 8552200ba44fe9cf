"""A session of 50 answers under other light, at other sizes, with wrong answers, and at a wall."""

import dataclasses
import functools
import re

from benchmarks.timing import report

# isort: split
import cv2
import numpy as np

from benchmarks.scenes import by_scene, observing, options
from terrain_al import Config
from terrain_al.experiments import patches, protocol
from terrain_al.experiments.evaluate import mean_of
from terrain_al.experiments.operator import answer_from
from terrain_al.vision.classes import GROUND, OBSTACLE
from terrain_al.vision.frames import resize_mask

STOP = 2 ** (1 / 2.2)  # Twice the light, after a camera's gamma.
FLIPPED = {'ground': 'obstacle', 'obstacle': 'ground', 'unknown': 'unknown'}


def lit(*gains):
    def change(frame):
        return dataclasses.replace(frame, bgr=cv2.transform(frame.bgr, np.eye(3) * gains))

    return change


def sized(width):
    def change(frame):
        size = width, len(frame.bgr) * width // frame.bgr.shape[1]
        bgr = cv2.resize(frame.bgr, size, interpolation=cv2.INTER_AREA)
        return dataclasses.replace(frame, bgr=bgr, truth=resize_mask(frame.truth, bgr.shape))

    return change


CONDITIONS = {
    'As taught': lambda frame: frame,
    'One stop brighter': lit(STOP),
    'One stop darker': lit(1 / STOP),
    'Pixel values doubled': lit(2.0),
    'Pixel values halved': lit(0.5),
    'Red up 20%, blue down 20%': lit(0.8, 1, 1.2),
    'Blue up 20%, red down 20%': lit(1.2, 1, 0.8),
    '160 pixels wide': sized(160),
}


def scored(model, frames, seed):
    miou = protocol.accuracy([model], frames)[0].miou
    return {'mIoU': miou} | protocol.safety(model, frames, seed)


def flipped(scene, seed):
    session = observing(scene, Config(seed=seed))
    wrong = np.random.default_rng(seed).choice(50, 5, replace=False)
    for step in range(50):
        query = session.queries()[0]
        word = answer_from(query.tag, query)
        session.answer(query.id, FLIPPED[word] if step in wrong else word)
    return session.model


def walls(model, frames, seed):
    """Return the share not called ground when a thing fills the whole view."""
    rng, shares = np.random.default_rng(seed), {'own obstacle': [], 'stranger': []}
    for frame in frames:
        if source := patches.find_square(frame.truth == OBSTACLE, len(frame.bgr) // 4, rng):
            side = frame.bgr.shape[1]
            own = cv2.resize(source.of(frame.bgr), (side, side))
            strange = patches.with_stranger(own, source._make((0, 0, side, side)), rng)
            for name, wall in zip(shares, (own, strange), strict=True):
                shares[name].append(
                    100 * np.mean(model.segment(wall[: len(frame.bgr)]).mask != GROUND)
                )
    return {name: np.mean(values) for name, values in shares.items()}


def run(only, scene, seed):
    model = protocol.answer(observing(scene, Config(seed=seed)), 50)
    frames = list(protocol.held_out_frames(scene))
    rows = {
        name: scored(model, list(map(change, frames)), seed)
        for name, change in CONDITIONS.items()
        if re.search(only, name)
    }
    rows['One answer in ten flipped'] = scored(flipped(scene, seed), frames, seed)
    rows['wall'] = walls(model, frames, seed)
    return {(row, key): value for row, figures in rows.items() for key, value in figures.items()}


if __name__ == '__main__':
    parsed, table = options(__doc__), {}
    for (row, key), value in mean_of(by_scene(functools.partial(run, parsed.only), parsed)).items():
        table.setdefault(row, {})[key] = f'{value:.1f}'
    wall = table.pop('wall')
    header = ['Test frames', *table['One answer in ten flipped']]
    report([header, *([name, *figures.values()] for name, figures in table.items())])
    report([('Filling the view', '% not called ground'), *wall.items()])
