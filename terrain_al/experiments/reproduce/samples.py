"""The data of Gu and Jin's section 5.3: 20 frames, and 40 balanced windows from each."""

from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.errors import InputError
from terrain_al.features.histograms import WINDOW, window_histograms
from terrain_al.logs.log import Log

FRAMES = 20
PER_CLASS = 20
_FEWEST_FRAMES = 5  # With these, half the windows are left to test on after 100 labels.


class Sample(NamedTuple):
    """Windows, as the paper's 15 features and as raw pixels, with their centre pixels' classes."""

    histograms: np.ndarray
    pixels: np.ndarray
    classes: np.ndarray


def check_labelled(log: Log) -> None:
    """Refuse a log that has no true masks."""
    if not log.labelled:
        raise InputError(f'{log.name} has no masks: give a LAGR folder, or images/ and masks/')


def draw_samples(log: Log, seeds: int) -> list[Sample]:
    """Return one sample for each seed, from one pass over the log. Sky and unknown are left out."""
    generators = [np.random.default_rng(seed) for seed in range(seeds)]
    reservoirs: list[dict[int, Sample]] = [{} for _ in generators]
    usable = 0
    for frame in tqdm(log, desc=f'reading {log.name}', unit='frame', disable=None, leave=False):
        if frame.truth is None:
            continue
        # Indexed by a window's top left corner, this is the class at its centre.
        centres = frame.truth[WINDOW // 2 : 1 - WINDOW // 2, WINDOW // 2 : 1 - WINDOW // 2]
        corners = [np.flatnonzero(centres == value) for value in (GROUND, OBSTACLE)]
        if min(map(len, corners)) < PER_CLASS:
            continue
        for rng, reservoir in zip(generators, reservoirs, strict=True):
            slot = usable if usable < FRAMES else int(rng.integers(usable + 1))
            if slot < FRAMES:
                drawn = np.concatenate([rng.choice(c, PER_CLASS, replace=False) for c in corners])
                ys, xs = np.divmod(drawn, centres.shape[1])
                reservoir[slot] = _windows(frame.bgr, xs, ys, centres[ys, xs])
        usable += 1
    if usable < _FEWEST_FRAMES:
        raise InputError(
            f'{log.name} has {usable} frames with both ground and obstacle in the mask: '
            f'label at least {_FEWEST_FRAMES}, and {FRAMES} for the experiment of the paper'
        )
    return [_shuffled(*pair) for pair in zip(reservoirs, generators, strict=True)]


def _windows(bgr: np.ndarray, xs: np.ndarray, ys: np.ndarray, classes: np.ndarray) -> Sample:
    pixels = [bgr[y : y + WINDOW, x : x + WINDOW].ravel() for x, y in zip(xs, ys, strict=True)]
    return Sample(window_histograms(bgr, xs, ys), np.array(pixels), classes.astype(int))


def _shuffled(frames: dict[int, Sample], rng: np.random.Generator) -> Sample:
    """Ties go to the lower index, so the order must say nothing of the class."""
    order = rng.permutation(2 * PER_CLASS * len(frames))
    return Sample(*(np.concatenate(parts)[order] for parts in zip(*frames.values(), strict=True)))
