"""Needless stops on two real drives: from single frames, and from the map over time.

The vehicles drove on, so each mark in their lane is false. The drives come with no calibration or
odometry, so the lens and the mounts are estimates, and the map works without odometry.
"""

import math

from benchmarks.timing import report

# isort: split
import numpy as np

from benchmarks.scenes import data_folder, frames_of
from terrain_al import Config
from terrain_al.experiments import protocol
from terrain_al.experiments.operator import answer
from terrain_al.geometry.beams import DIRECTIONS
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.surveyor import Surveyor

BONNET = '[[0, 0.94], [1, 0.94], [1, 1], [0, 1]]'
DRIVES = {  # The scene that teaches, the camera's mount, and the vehicle's body.
    'ycor/trail': ('ycor/trail', Mount(1.5, pitch=0.105), BONNET),
    'near/library_drive': ('near/library', Mount(0.5, pitch=-0.035), ''),
}
LANE = 0.3, 6.0  # Half its width, and its length, in heights of the camera.
SEEDS, PERIOD = 5, 0.1


def blocked(scan, mount):
    hit = np.isfinite(scan.ranges)
    ends = scan.ranges[hit] * DIRECTIONS[hit] / mount.height
    return bool(((abs(ends.imag) < LANE[0]) & (ends.real < LANE[1])).any())


def stops(masks, mount, body, period):
    """Return how often the lane becomes blocked, and in how many frames it is."""
    surveyor = Surveyor(Lens.pinhole(*masks[0].shape[::-1], math.radians(75)), mount, body=body)
    flags = [blocked(surveyor.scan(m, mount, n * period), mount) for n, m in enumerate(masks)]
    return np.sum(np.diff(flags, prepend=False) & flags), np.sum(flags)


def main():
    rows = [('Stops (frames stopped)', 'Answers', 'Frames', 'Single frames', 'The map')]
    for name, (teacher, mount, body) in DRIVES.items():
        frames, totals = frames_of(data_folder() / name), {10: 0, 50: 0}
        for seed in range(SEEDS):
            session = protocol.observing(
                frames_of(data_folder() / teacher), Config(seed=seed, body=body)
            )
            for count, more in (10, 10), (50, 40):
                model = answer(session, more)
                masks = [model.segment(frame).mask for frame in frames]
                # Frames that are a minute apart have nothing to do with each other.
                totals[count] += np.array([stops(masks, mount, body, gap) for gap in (60, PERIOD)])
        for count, total in totals.items():
            rows.append((name, count, SEEDS * len(frames), *(f'{a} ({b})' for a, b in total)))
    report(rows)


if __name__ == '__main__':
    main()
