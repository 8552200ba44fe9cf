"""A session of 50 answers under other light, at other sizes, with wrong answers, and at a wall."""

import dataclasses
import functools
import re

from benchmarks.timing import report

# isort: split
import cv2
import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config
from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.experiments import patches, protocol
from terrain_al.experiments.evaluate import mean_of
from terrain_al.experiments.operator import answer, answer_from
from terrain_al.images.sizes import resize_mask
from terrain_al.images.windows import Box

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
    session = protocol.observing(scene, Config(seed=seed))
    wrong = np.random.default_rng(seed).choice(50, 5, replace=False)
    for step in range(50):
        query = session.queries()[0]
        word = answer_from(query.tag, query)
        session.answer(query.id, FLIPPED[word] if step in wrong else word)
    return session.model


def walls(model, frames, seed):
    """Return the share of the view's lowest third not called ground when one thing fills it."""
    rng, rows = np.random.default_rng(seed), []
    for frame in frames:
        height, width = frame.truth.shape
        if source := patches.find_square(frame.truth == OBSTACLE, height // 4, rng):
            near = cv2.resize(source.of(frame.bgr), None, fx=2, fy=2)
            blurred = cv2.resize(source.of(frame.bgr), (width, width))
            things = {
                'An obstacle, doubled and tiled': cv2.copyMakeBorder(
                    near, 0, height, 0, width, cv2.BORDER_REFLECT
                ),
                'An obstacle, enlarged to a blur': blurred,
                'A stranger': patches.with_stranger(blurred, Box(0, 0, width, width), rng),
            }
            masks = {name: model.segment(bgr[:height, :width]).mask for name, bgr in things.items()}
            rows.append({n: 100 * np.mean(m[-height // 3 :] != GROUND) for n, m in masks.items()})
    return mean_of(rows)


def run(only, scene, seed):
    model = answer(protocol.observing(scene, Config(seed=seed)), 50)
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
