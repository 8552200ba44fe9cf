"""A session of 50 answers when the light, the camera or the labels are not as they should be."""

import dataclasses
import functools
import re

from benchmarks.timing import report

# isort: split
import cv2
import numpy as np

from benchmarks.scenes import by_scene, cut_outs, options
from terrain_al import Config
from terrain_al.experiments import protocol, stresses
from terrain_al.experiments.operator import answer, answer_from
from terrain_al.experiments.scores import mean_of
from terrain_al.images.sizes import resize_mask

STOP = 2 ** (1 / 2.2)  # Twice the light, after a camera's gamma.
FLIPPED = {'ground': 'obstacle', 'obstacle': 'ground', 'unknown': 'unknown'}
MEASURES = 'things', 'phantom', 'overrun', 'intruder'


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


def flipped(session, scene, rng):
    wrong = rng.choice(50, 5, replace=False)
    for step in range(50):
        query = session.queries()[0]
        word = answer_from(query.tag, query)
        session.answer(query.id, FLIPPED[word] if step in wrong else word)
    return session.model


def with_more_ground(session, scene, rng):
    answer(session, 50)
    return stresses.label_more_ground(session, list(protocol.teaching_frames(scene)), 600, rng)


CONDITIONS = {  # Changes to the test frames.
    'As taught': lambda frame: frame,
    'One stop brighter': lit(STOP),
    'One stop darker': lit(1 / STOP),
    'Pixel values doubled': lit(2.0),
    'Pixel values halved': lit(0.5),
    'Red up 20%, blue down 20%': lit(0.8, 1, 1.2),
    'Blue up 20%, red down 20%': lit(1.2, 1, 0.8),
    '160 pixels wide': sized(160),
}
TEACHINGS = {'One answer in ten flipped': flipped, '600 more labels of ground': with_more_ground}


def scored(model, frames, seed):
    miou = protocol.accuracy([model], frames)[0].miou
    return {'mIoU': miou} | protocol.safety(model, frames, seed, cut_outs(), MEASURES)


def run(only, scene, seed):
    config, frames = Config(seed=seed), list(protocol.held_out_frames(scene))
    model, rows = answer(protocol.observing(scene, config), 50), {}
    for name in filter(re.compile(f'As taught|{only}').search, CONDITIONS | TEACHINGS):
        if name in CONDITIONS:
            rows[name] = scored(model, list(map(CONDITIONS[name], frames)), seed)
        else:
            rng = np.random.default_rng(seed)
            other = TEACHINGS[name](protocol.observing(scene, config), scene, rng)
            rows[name] = scored(other, frames, seed)
    return {(row, key): value for row, figures in rows.items() for key, value in figures.items()}


def tilt(scene, seed):
    return stresses.tilt_losses(scene, Config(seed=seed))


if __name__ == '__main__':
    parsed = options(__doc__)
    for group, scenes in parsed.groups.items():
        each, table = by_scene(functools.partial(run, parsed.only), scenes, parsed.seeds), {}
        for (row, _), value in mean_of(each).items():
            table.setdefault(row, []).append(f'{value:.1f}')
        for row, cells in table.items():
            cells.append(f'{min(s[row, "mIoU"] - s["As taught", "mIoU"] for s in each):+.1f}')
        header = [f'Stress, {group}', 'mIoU', *MEASURES, "Worst scene's change in mIoU"]
        report([header, *([name, *cells] for name, cells in table.items())])
        if re.search(parsed.only, 'Tilt'):
            losses = by_scene(tilt, scenes, parsed.seeds)
            rows = (
                [way, mean, max(s[way] for s in losses)] for way, mean in mean_of(losses).items()
            )
            report([[f'Tilted 10 degrees, {group}', 'mIoU lost', 'In the worst scene'], *rows])
