"""Scenes whose ground is not what the network expects, so that the operator's word must prevail.

Most are made from a real scene in the data folder.
"""

import itertools

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.logs.log import LogFrame
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog

_ROAD = 3  # In the masks of kinds/.


def off_the_road(data):
    """Only the pavement is ground, and the road beside it is not."""
    folder = data / 'near' / 'pavements'
    for frame in open_log(folder):
        road = cv2.imread(str(folder / 'kinds' / f'{frame.name}.png'), 0) == _ROAD
        yield LogFrame(frame.bgr, np.where(road, np.uint8(OBSTACLE), frame.truth))


def blue_zone(data):
    """A part of the floor is painted blue, and is forbidden."""
    rng = np.random.default_rng(0)
    for frame in open_log(data / 'near' / 'warehouse'):
        width = frame.truth.shape[1]
        zone = (frame.truth == GROUND) & (np.arange(width) < rng.uniform(-0.2, 0.9) * width)
        bgr = np.where(
            zone[..., None], cv2.transform(frame.bgr, np.diag([1.2, 0.9, 0.6])), frame.bgr
        )
        yield LogFrame(bgr, np.where(zone, np.uint8(OBSTACLE), frame.truth))


def pebbles(data):
    """The ground is purple discs with no perspective, which the network takes for a thing."""
    rng, discs = np.random.default_rng(0), np.full((700, 1000, 3), (40, 60, 90), np.uint8)
    for x, y, radius in rng.integers((0, 0, 6), (1000, 700, 22), (3300, 3)).tolist():
        colour = rng.uniform(0.5, 1.5) * np.array([150, 60, 170])
        cv2.circle(discs, (x, y), radius, colour.tolist(), -1)
    for frame in open_log(data / 'ycor' / 'mixed'):
        (y, x), (height, width) = rng.integers(300, size=2), frame.truth.shape
        part = discs[y : y + height, x : x + width]
        yield LogFrame(np.where((frame.truth == GROUND)[..., None], part, frame.bgr), frame.truth)


def rendered(data):
    """The package's rendered world, from several drives, as the network is not trained on it."""
    for seed in range(3):
        yield from itertools.islice(WorldLog(seed, 120), seed, None, 5)


ODD_SCENES = {make.__name__: make for make in (off_the_road, blue_zone, pebbles, rendered)}
