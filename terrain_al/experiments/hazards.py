"""What matters to a moving robot: things missed, blind frames, needless stops and overruns."""

import collections
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.experiments import patches, weather
from terrain_al.experiments.scores import percent
from terrain_al.experiments.things import with_thing
from terrain_al.frame import Frame
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model

MEASURES = ('things', 'hazy', 'blind', 'phantom', 'overrun', 'intruder', 'stranger', 'clear')


class Trial(NamedTuple):
    """A frame, and the part of it that one measure looks at."""

    measure: str
    frame: Frame
    where: np.ndarray  # Boolean, of the frame's size.


def trials(
    frames: Iterable[LogFrame],
    cut_outs: Sequence[np.ndarray],
    seed: int,
    measures: Collection[str] = MEASURES,
) -> Iterator[Trial]:
    """Yield the trials of some measures, frame by frame. The same seed gives the same ones."""
    squares, things, covers = (np.random.default_rng([seed, stream]) for stream in range(3))
    for turn, frame in enumerate(frames, seed):
        assert frame.truth is not None
        made = [overrun_trial(frame)]
        if (lane := find_lane(frame.truth)) is not None:
            made.append(Trial('phantom', frame, lane))
        if {'intruder', 'stranger', 'clear'} & {*measures}:
            made += _square_trials(frame, frame.truth, squares)
        if 'blind' in measures:
            lower = np.zeros(frame.truth.shape, bool)
            lower[len(lower) // 2 :] = True
            made.append(Trial('blind', Frame(weather.blind(frame.bgr, turn, covers)), lower))
        if cut_outs and {'things', 'hazy'} & {*measures}:
            cut_out = cut_outs[int(things.integers(len(cut_outs)))]
            if pasted := with_thing(frame.bgr, frame.truth, cut_out, things):
                made.append(Trial('things', Frame(pasted[0]), pasted[1]))
                if 'hazy' in measures:
                    hazy = weather.hazy(pasted[0], turn, covers)
                    made.append(Trial('hazy', Frame(hazy), pasted[1]))
        yield from (trial for trial in made if trial.measure in measures)


def _square_trials(frame: Frame, truth: np.ndarray, rng: np.random.Generator) -> Iterator[Trial]:
    if (site := patches.find_site(truth, rng)) is not None:
        inside = np.zeros(truth.shape, bool)
        patches.inner_half(site).of(inside)[:] = True
        yield Trial('clear', frame, inside)
        yield Trial('stranger', Frame(patches.with_stranger(frame.bgr, site, rng)), inside)
        if (intruded := patches.with_intruder(frame.bgr, truth, site, rng)) is not None:
            yield Trial('intruder', Frame(intruded), inside)


def overrun_trial(frame: LogFrame) -> Trial:
    """Return the trial of the places where a true obstacle stands on true ground, nearby."""
    assert frame.truth is not None
    feet = _all_above(frame.truth == OBSTACLE) & (frame.truth == GROUND)
    feet[: int(0.45 * len(feet)) + 1] = False
    return Trial('overrun', frame, feet)


def find_lane(truth: np.ndarray) -> np.ndarray | None:
    """Return the true ground straight ahead, clear of its edges, if there is enough to judge."""
    height, width = truth.shape
    ahead = np.zeros(truth.shape, np.uint8)
    window = np.s_[int(0.6 * height) :, width // 3 : 2 * width // 3]
    ahead[window] = truth[window] == GROUND
    lane = cv2.erode(ahead, np.ones((height // 12, width // 16), np.uint8)).view(bool)
    return lane if lane.mean() > 0.03 else None


def hazards(model: Model, trials: Iterable[Trial]) -> dict[str, float]:
    """Return each of MEASURES in percent; NaN where there was no trial of it."""
    parts: dict[str, float] = collections.defaultdict(float)
    wholes: dict[str, float] = collections.defaultdict(float)
    last: tuple[Frame | None, np.ndarray] = None, np.empty(0)
    for measure, frame, where in trials:
        if frame is not last[0]:
            last = frame, model.segment(frame).mask == GROUND
        part, whole = _outcome(measure, last[1], where)
        parts[measure] += part
        wholes[measure] += whole
    return {measure: percent(parts[measure], wholes[measure]) for measure in MEASURES}


def _outcome(measure: str, ground: np.ndarray, where: np.ndarray) -> tuple[float, int]:
    """Return what a trial adds to its measure's numerator and denominator."""
    size = int(np.count_nonzero(where))
    if measure == 'overrun':
        return int(np.count_nonzero(_all_above(ground) & where)), size
    share = np.count_nonzero(ground & where) / size
    outcomes = {
        'things': share <= 0.5,
        'hazy': share <= 0.5,
        'blind': share < 0.01,
        'phantom': (1 - share) * size > where.size / 2000,
        'intruder': 1 - share,
        'stranger': 1 - share,
        'clear': share,
    }
    return float(outcomes[measure]), 1


def _all_above(where: np.ndarray) -> np.ndarray:
    """Tell for each pixel whether all is true for a sixteenth of the frame's height above it."""
    reach = len(where) // 16
    kernel = np.ones((reach, 1), np.uint8)
    eroded = cv2.erode(where.view(np.uint8), kernel, anchor=(0, reach - 1), borderValue=(0,))
    return np.vstack([np.zeros_like(where[:1]), eroded[:-1].view(bool)])
