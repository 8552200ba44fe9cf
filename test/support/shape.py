"""Frames of the rendered world with depth, and the scan that they give by shape alone."""

import numpy as np
from support.survey import LENS, MOUNT

from terrain_al import Frame, Pose, Robot, Shaper
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.sensors import stereo
from terrain_al.simulation.terrain import Slab, Terrain

ALL_GROUND = np.ones((LENS.height, LENS.width), np.uint8)
START = Pose(10.0)


def ahead(distance, top, bottom=0.0, *, long=0.3, wide=1.0):
    """The ground, with a slab of its own colour at some distance from START."""
    x = START.x + distance
    return Terrain(slabs=(Slab((x, x + long), (-wide / 2, wide / 2), top, bottom),))


def frame_of(terrain, solids=(), pose=START, *, seed=0, mount=MOUNT):
    seen = Renderer(solids, LENS, terrain).shoot(pose, mount, seed)
    depth = stereo(seen.depth, LENS, np.random.default_rng(seed))
    return Frame(seen.bgr, depth=depth, lens=LENS, mount=mount, pose=pose), seen.mask


def scans(terrain, solids=(), *, poses=(START,) * 3, robot=None, exact=False, mount=MOUNT):
    """Yield the scans from some poses. Unless `exact`, everything looks like ground."""
    shaper, surveyor = Shaper(robot or Robot()), Surveyor(LENS, mount)
    renderer, rng = Renderer(solids, LENS, terrain), np.random.default_rng(0)
    for index, pose in enumerate(poses):
        seen = renderer.shoot(pose, mount)
        frame = Frame(seen.bgr, depth=stereo(seen.depth, LENS, rng), lens=LENS, mount=mount)
        looks = seen.mask if exact else ALL_GROUND
        yield surveyor.scan(looks, mount, index / 10, pose, relief=shaper.shape(frame).relief)


def last_scan(*arguments, **named):
    return list(scans(*arguments, **named))[-1]
