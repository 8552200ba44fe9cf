"""The labelled scenes that the accuracy benchmarks run on, a process for each core."""

import argparse
import functools
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed

from terrain_al import Session
from terrain_al.experiments import operator
from terrain_al.experiments.evaluate import mean_of
from terrain_al.images.sizes import resize_mask
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog
from terrain_al.session.pool import WINDOWS_PER_VIEW

NAMES = 'park', 'gravel', 'autumn', 'dusk', 'mixed'


@functools.cache
def frames_of(path: Path) -> list:
    return list(open_log(path))


def pictured(size: tuple[int, int]) -> list:
    """Return (bgr, truth) pairs to time: real ones if TERRAIN_AL_DATA is set, else rendered."""
    data = os.environ.get('TERRAIN_AL_DATA')
    log = open_log(Path(data, 'ycor', 'park')) if data else WorldLog(frames=43)
    return [(cv2.resize(f.bgr, size), resize_mask(f.truth, size[::-1])) for f in log]


def shifted(pairs: list, pool_size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield enough different (bgr, truth) pairs to fill a pool, by rolling some sideways."""
    for step, pair in zip(range(pool_size // WINDOWS_PER_VIEW), itertools.cycle(pairs)):
        shift = 7 * step * pair[0].shape[1] // 640
        yield np.roll(pair[0], shift, 1), np.roll(pair[1], shift, 1)


def teach(session: Session, pairs: list, count: int = 50) -> Session:
    """Give a session `count` labels: 50 answers, and the rest at random pixels."""
    random = np.random.default_rng(0)
    for bgr, truth in pairs:
        session.observe(bgr, truth)
    operator.answer(session, 50)
    while sum(session.counts()[word] for word in ('ground', 'obstacle', 'unknown')) < count:
        bgr, truth = pairs[random.integers(len(pairs))]
        y, x = random.integers(truth.shape)
        session.teach(bgr, x, y, 'ground' if truth[y, x] == 1 else 'obstacle')
    session.segment(pairs[0][0])  # Trains, as a node does before it stops.
    return session


def options(description: str) -> argparse.Namespace:
    """Parse the scenes, the number of seeds and the rows to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument('logs', nargs='*', type=Path, help='by default, those of docs/results.md')
    parser.add_argument('--seeds', type=int, default=5)
    parser.add_argument('--only', default='', help='run the rows whose name matches this pattern')
    parsed, data = parser.parse_args(), os.environ.get('TERRAIN_AL_DATA')
    if not (parsed.logs or data):
        parser.error('name some labelled logs, or set TERRAIN_AL_DATA (see docs/results.md)')
    parsed.logs = parsed.logs or [Path(data, 'ycor', name) for name in NAMES]
    return parsed


def by_scene(run: Callable[[list, int], dict], parsed: argparse.Namespace) -> list[dict]:
    """Return for each scene the mean over seeds of the figures from `run(frames, seed)`."""
    jobs = [(path, seed) for path in parsed.logs for seed in range(parsed.seeds)]
    rows = Parallel(-1)(delayed(_run)(run, *job) for job in jobs)
    return [mean_of(rows[at : at + parsed.seeds]) for at in range(0, len(rows), parsed.seeds)]


def _run(run: Callable[[list, int], dict], path: Path, seed: int) -> dict:
    return run(frames_of(path), seed)
