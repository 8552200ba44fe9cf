"""How far the range to a thing is off when the mask is learned, in the rendered world."""

import functools

from benchmarks.timing import report

# isort: split
import numpy as np

from terrain_al import Config
from terrain_al.experiments.operator import answer
from terrain_al.geometry.beams import BEARINGS
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scanner import Scanner
from terrain_al.logs.log import LogFrame
from terrain_al.logs.world import WorldLog
from terrain_al.session.session import Session
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import FOREIGN, NATURAL, person, thing, wall

HEIGHTS, DISTANCES, PLACES = (0.3, 0.6, 1.0), (1.5, 2.2, 3.0), (5.0, 16.0, 27.0)
KINDS = *NATURAL, *FOREIGN, 'person', 'wall'
LANE = np.abs(BEARINGS) < 0.2


def solids_of(kind, x, rng):
    if kind == 'wall':
        return wall(x + 0.15, -3, 3)
    return person(x, 0) if kind == 'person' else thing(kind, x, 0, rng)


@functools.cache
def views(height):
    """Return a world to teach in, and each kind at each distance in three places."""
    world, rng = WorldLog(), np.random.default_rng(0)
    world.mount = Mount(height, pitch=0.2)
    found = []
    for kind in KINDS:
        for place in PLACES:
            solids = solids_of(kind, place, rng)
            front = place - 9 + min(solid.gap(place - 9, 0) for solid in solids)
            renderer = Renderer(solids, world.camera)
            for distance in DISTANCES:
                pictures = renderer.render(Pose(front - distance), world.mount)
                found.append((kind, distance, LogFrame(*pictures)))
    return world, list(world), found


def errors(height, recipe=None, seed=0):
    """Return (kind, distance, error in %) for the nearest range ahead, against the exact mask's."""
    (world, teaching, found), session = (
        views(height),
        Session(None, Config(seed=seed), recipe=recipe),
    )
    for frame in teaching:
        session.observe(frame, frame.truth)
    model, scanner = answer(session, 30), Scanner(world.camera)

    def nearest(mask):
        return np.nanmin(scanner.scan(mask, world.mount, 5.0).ranges[LANE])

    return [
        (kind, distance, 100 * (nearest(model.segment(frame).mask) / nearest(frame.truth) - 1))
        for kind, distance, frame in found
    ]


def main():
    rows = [['Within 5% (median error)', *(f'At {each} m' for each in DISTANCES), 'Not seen']]
    for height in HEIGHTS:
        found = [row[1:] for seed in range(3) for row in errors(height, seed=seed)]
        at, error = np.array(found).T
        cells = (abs(error[at == each]) for each in DISTANCES)
        shares = (f'{np.mean(each <= 5):.0%} ({np.median(each):.1f}%)' for each in cells)
        rows.append([f'Camera {height} m up', *shares, f'{np.mean(np.isinf(error)):.1%}'])
    report(rows)


if __name__ == '__main__':
    main()
