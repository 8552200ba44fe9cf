"""The labelled scenes that the accuracy benchmarks run on, a process for each core."""

import argparse
import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed

from benchmarks.odd import ODD_SCENES
from benchmarks.timing import skip
from terrain_al import Session
from terrain_al.experiments import operator
from terrain_al.experiments.scores import mean_of
from terrain_al.experiments.things import read_cut_outs
from terrain_al.images.sizes import resize_mask
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog
from terrain_al.session.pool import WINDOWS_PER_VIEW

GROUPS = {
    'near': ('near/library', 'near/warehouse', 'near/campus', 'near/pavements'),
    'off-road': ('ycor/park', 'ycor/gravel', 'ycor/autumn', 'ycor/dusk', 'ycor/mixed'),
}


def data_folder() -> Path:
    if not os.environ.get('TERRAIN_AL_DATA'):
        skip('labelled logs, or TERRAIN_AL_DATA (see docs/results.md)')
    return Path(os.environ['TERRAIN_AL_DATA'])


@functools.cache
def cut_outs() -> list:
    return (
        read_cut_outs(data_folder() / 'things' / 'test') if 'TERRAIN_AL_DATA' in os.environ else []
    )


def changed(part, path, value):
    """Return a copy of a frozen parameter object with the field at a dotted path changed."""
    name, _, rest = path.partition('.')
    new = changed(getattr(part, name), rest, value) if rest else value
    return dataclasses.replace(part, **{name: new})


@functools.cache
def frames_of(scene: Path | str) -> list:
    """Return the frames of a log, or of the odd scene of that name."""
    return list(open_log(scene) if isinstance(scene, Path) else ODD_SCENES[scene](data_folder()))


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


def options(description: str, *, odd: bool = False) -> argparse.Namespace:
    """Parse the scenes, the number of seeds and the rows to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument('logs', nargs='*', type=Path, help='by default, those of docs/results.md')
    parser.add_argument('--seeds', type=int, default=5)
    parser.add_argument('--only', default='', help='run the rows whose name matches this pattern')
    parsed = parser.parse_args()
    parsed.groups = {'your logs': parsed.logs} if parsed.logs else scene_paths(odd=odd)
    return parsed


def scene_paths(*, odd: bool) -> dict[str, list]:
    real = {group: [data_folder() / name for name in names] for group, names in GROUPS.items()}
    return real | ({'odd': list(ODD_SCENES)} if odd else {})


def by_scene(run: Callable[[list, int], dict], paths: list[Path], seeds: int) -> list[dict]:
    """Return for each scene the mean over seeds of the figures from `run(frames, seed)`."""
    rows = Parallel(-1)(delayed(_run)(run, path, seed) for path in paths for seed in range(seeds))
    return [mean_of(rows[at : at + seeds]) for at in range(0, len(rows), seeds)]


def _run(run: Callable[[list, int], dict], path: Path, seed: int) -> dict:
    return run(frames_of(path), seed)
