"""What depth finds in the rendered world and what it stops for needlessly, and Patchwork++."""

import argparse
import contextlib
import functools
import math
import os
from importlib.util import find_spec

from benchmarks.timing import cpu_ms, report

# isort: split
import numpy as np

from terrain_al import Frame, Mount, Pose, Robot, Session, Shaper
from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.experiments.operator import answer, show
from terrain_al.experiments.scores import Confusion
from terrain_al.frame import Origin
from terrain_al.geometry.beams import BEARINGS
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.log import LogFrame
from terrain_al.logs.world import RoughLog, WorldLog
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import body_pitch, on_path, park
from terrain_al.simulation.sensors import Lidar, stereo
from terrain_al.simulation.terrain import Slab, Terrain, ramp

LENS = WorldLog().camera
THINGS = {  # By the x of the near edge.
    'Box 10 cm high': lambda x: Slab((x, x + 0.3), (-0.15, 0.15), 0.1),
    'Drop of 15 cm': lambda x: Slab((x, x + 3), (-2, 2), -0.15),
    'Rail 5 cm thick': lambda x: Slab((x, x + 0.05), (-1, 1), 0.45, 0.4),
}
STRIDE, PERIOD = 0.1, 0.1  # Metres and seconds between frames.
AHEAD = np.abs(BEARINGS).argmin()


@functools.cache
def model(mount):
    world, session = WorldLog(), Session()
    world.mount = mount
    show(session, world)
    for rise in 0.8, -0.8:  # The operator has driven over a hill as well.
        renderer = Renderer(park(50), LENS, ramp(46, 0.2, rise))
        poses = (on_path(x) for x in np.arange(43, 51, 0.7))
        show(session, (LogFrame(*renderer.render(pose, mount)) for pose in poses))
    return answer(session, 50)


def drive(terrain, mount, start, frames, seed, *, lidar=False, colour=True, reach=0.0):
    """Yield each pose and scan of a straight drive through an open park."""
    solids, rng = park(seed, verge=9), np.random.default_rng(seed)
    renderer, shaper, surveyor = (
        Renderer(solids, LENS, terrain),
        Shaper(Robot(drop_range=reach) if reach else None),
        Surveyor(LENS, mount, range_max=reach),
    )
    sweeper = Lidar(solids, terrain, Mount(mount.height + 0.1)) if lidar else None
    for index in range(frames):
        at, seconds = start.place(Mount(0, x=STRIDE * index)), 1 + PERIOD * index
        pose = Pose(at.x, at.y, start.heading)
        seen = renderer.shoot(
            pose, mount.tilted(0, body_pitch(seconds + seed) * (not lidar)), index
        )
        sensed = (
            {'points': mount.seen(sweeper.sweep(pose, rng))}
            if sweeper
            else {'depth': stereo(seen.depth, LENS, rng)}
        )
        origin = Origin(stamp_ns=round(seconds * 1e9))
        frame = shaper.shape(Frame(seen.bgr, origin=origin, lens=LENS, mount=mount, **sensed))
        looks = model(mount).segment(frame).looks if colour else np.ones_like(seen.mask)
        yield pose, surveyor.scan(looks, mount, seconds, pose, relief=frame.relief)


def errors(name, mount, seeds, **sensors):
    """Return the error of the range straight ahead, in each frame from 3 m down to 0.8 m."""
    found = []
    for seed in range(seeds):
        x = 8.0 + 7.3 * seed
        terrain = Terrain(slabs=(THINGS[name](x),))
        for pose, scan in drive(terrain, mount, Pose(x - 3.55), 28, seed, **sensors):
            if x - pose.x < min(3, scan.range_max):
                found.append(scan.ranges[AHEAD] - (x - pose.x))
    return np.abs(found)


def phantoms(degrees, mount, seeds, **sensors):
    """Return whether each frame of a drive over a ramp has a mark in the robot's lane."""
    found = []
    for seed in range(seeds):
        x, heading = 8.0 + 7.3 * seed, 0.25 * (seed % 3)
        terrain = ramp(x, math.radians(abs(degrees)), math.copysign(0.6, degrees))
        frames = round((4 + 0.6 / math.tan(math.radians(abs(degrees)))) / STRIDE)
        for _, scan in drive(terrain, mount, Pose(x - 4, -1, heading), frames, seed, **sensors):
            lane = scan.marks[(scan.marks.real > 0) & (abs(scan.marks.imag) < 0.35)]
            found.append(bool((abs(lane) < scan.range_max).any()))
    return found


@contextlib.contextmanager
def silenced():
    """Patchwork++ announces itself from C++."""
    with open(os.devnull, 'w') as nowhere:
        kept = os.dup(1)
        os.dup2(nowhere.fileno(), 1)
        yield
        os.dup2(kept, 1)


def patchwork(mount):
    """Return Patchwork++ with the settings that suit these points best, of those tried."""
    import pypatchworkpp

    settings = pypatchworkpp.Parameters()
    settings.sensor_height, settings.min_range, settings.max_range = mount.height, 0.3, 8.0
    settings.enable_RNR, settings.th_dist, settings.th_seeds = False, 0.05, 0.05
    with silenced():
        return pypatchworkpp.patchworkpp(settings)


def against_patchwork():
    """Both say ground or not of the same points, and are scored within 5 m by the exact masks."""
    log = RoughLog(7, frames=60, size=(320, 240), rate=1)
    peer, shaper, rays = patchwork(log.mount), Shaper(), log.camera.rays()
    scores, times = {'Ours': Confusion(), 'Patchwork++': Confusion()}, []
    for frame in log:
        valid = frame.depth > 0
        points = (rays / rays[..., 2:] * frame.depth[..., None])[valid] @ log.mount.rotation.T
        points, ground = points.astype(np.float32), np.ones_like(frame.truth)
        truth = np.where(valid & (frame.depth < 5), frame.truth, 0)

        def ours(frame=frame, ground=ground):
            return shaper.shape(frame).relief.guard(ground)

        def theirs(points=points):
            peer.estimateGround(points)
            return peer.getGroundIndices()

        scores['Ours'].add(np.where(ours(), OBSTACLE, GROUND), truth)
        mask = np.full_like(truth, OBSTACLE)
        mask.flat[np.flatnonzero(valid)[theirs()]] = GROUND
        scores['Patchwork++'].add(mask, truth)
        times.append([cpu_ms(work, 0.02) for work in (ours, theirs)])
    medians = np.median(times, axis=0)
    rows = [
        [name, f'{score.miou:.1f}', f'{ms:.2f}', f'{ms / medians[0]:.1f}x']
        for (name, score), ms in zip(scores.items(), medians, strict=True)
    ]
    report([['Ground from 320x240 depth', 'mIoU', 'ms', 'Against ours'], *rows])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=4)
    parser.add_argument('--height', type=float, default=0.6, help="the camera's")
    options = parser.parse_args()
    mount, seeds = Mount(options.height, 0.2), options.seeds
    rows = [['Within 3 m', 'Sensor', 'In the scan', 'Within 5 cm', 'Median error']]
    for name in THINGS:
        for sensor in 'stereo', 'lidar':
            off = errors(name, mount, seeds, lidar=sensor == 'lidar')
            shares = (f'{np.mean(off < limit):.1%}' for limit in (0.5, 0.05))
            rows.append([name, sensor, *shares, f'{100 * np.nanmedian(off):.1f} cm'])
    report(rows)
    slopes = 5, 10, 14, -5, -8, -11, -14
    rows = [['Frames with a phantom', *(f'{"Up" if d > 0 else "Down"} {abs(d)}°' for d in slopes)]]
    reach = 0.9 * mount.height / math.tan(Robot.slope)  # No drivable brow hides anything this near.
    cases = {'Shape': {'colour': False}, 'Both': {}, f'Both, to {reach:.1f} m': {'reach': reach}}
    for name, case in cases.items():
        shares = (np.mean(phantoms(each, mount, seeds, **case)) for each in slopes)
        rows.append([name, *(f'{share:.1%}' for share in shares)])
    report(rows)
    if find_spec('pypatchworkpp'):
        against_patchwork()
    else:
        print('Patchwork++ is left out: its wheels are for Python 3.13 and older.\n')


if __name__ == '__main__':
    main()
