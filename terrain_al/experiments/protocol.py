"""The field protocol: teach a Session on half of a log's frames, and score it on the others."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from terrain_al.experiments.hazards import MEASURES, hazards, overrun_trial, trials
from terrain_al.experiments.operator import answer, show
from terrain_al.experiments.scores import Confusion, Reliability, mean_of
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model
from terrain_al.session.config import Config
from terrain_al.session.recipes import Recipe
from terrain_al.session.session import Session

BUDGETS = (10, 25, 50, 100)
SAFETY_BUDGET = 50
BLOCK = 10  # Frames teach and test in alternate blocks of this many.

Scene = Iterable[LogFrame]  # A log or a list: it is read more than once.


@dataclasses.dataclass(frozen=True)
class Run:
    """The figures of one scene and seed, in percent."""

    miou: dict[int, float]  # By the number of answers.
    safety: dict[str, float]
    reliability: Reliability
    model: Model  # After SAFETY_BUDGET answers.


def teaching_frames(scene: Scene) -> Iterator[LogFrame]:
    """Yield frames 0 to 9, 20 to 29 and so on, less those without a mask."""
    return _half(scene, 0)


def held_out_frames(scene: Scene) -> Iterator[LogFrame]:
    """Yield frames 10 to 19, 30 to 39 and so on, less those without a mask."""
    return _half(scene, 1)


def observing(scene: Scene, config: Config, recipe: Recipe | None = None) -> Session:
    """Return a session in memory that has seen a scene's teaching frames."""
    session = Session(config=config, recipe=recipe)
    show(session, teaching_frames(scene))
    return session


def accuracy(models: Sequence[Model], frames: Iterable[LogFrame]) -> list[Confusion]:
    """Return each model's confusion over the frames."""
    confusions = [Confusion() for _ in models]
    for frame in frames:
        assert frame.truth is not None
        for model, confusion in zip(models, confusions, strict=True):
            confusion.add(model.segment(frame).mask, frame.truth)
    return confusions


def safety(
    model: Model,
    frames: Scene,
    seed: int,
    cut_outs: Sequence[np.ndarray] = (),
    measures: Sequence[str] = MEASURES,
) -> dict[str, float]:
    """Return some of the hazard measures; things and hazy are NaN without cut-outs."""
    scores = hazards(model, trials(frames, cut_outs, seed, measures))
    return {measure: scores[measure] for measure in MEASURES if measure in measures}


def field_protocol(
    scene: Scene,
    config: Config,
    budgets: Sequence[int] = BUDGETS,
    recipe: Recipe | None = None,
    cut_outs: Sequence[np.ndarray] = (),
    measures: Sequence[str] = MEASURES,
) -> Run:
    """Run the protocol once. `budgets` ascend, and include SAFETY_BUDGET."""
    with observing(scene, config, recipe) as session:
        steps = itertools.pairwise([0, *budgets])
        models = {budget: answer(session, budget - spent) for spent, budget in steps}
    confusions = dict(
        zip(models, accuracy([*models.values()], held_out_frames(scene)), strict=True)
    )
    model, reliability = models[SAFETY_BUDGET], Reliability()
    for frame in held_out_frames(scene):
        assert frame.truth is not None
        result = model.segment(frame)
        reliability.add(result.mask, result.confidence, frame.truth)
    figures = safety(model, held_out_frames(scene), config.seed, cut_outs, measures)
    return Run(
        {budget: confusion.miou for budget, confusion in confusions.items()},
        figures | {'sky': confusions[SAFETY_BUDGET].sky},
        reliability,
        model,
    )


def untaught_overrun(model: Model, others: Iterable[Scene]) -> float:
    """Return the mean overrun of a model on scenes that it was not taught."""
    scores = [
        hazards(model, map(overrun_trial, held_out_frames(scene)))['overrun'] for scene in others
    ]
    return mean_of([{'overrun': score} for score in scores])['overrun'] if scores else math.nan


def change_protocol(first: Scene, second: Scene, config: Config) -> dict[str, float]:
    """Teach one scene with 50 answers, stream another, and give 25 more."""
    with observing(first, config) as session:
        before = answer(session, SAFETY_BUDGET)
        false_alarm = session.status().new_terrain
        arrival = sum(1 for _ in teaching_frames(first))
        show(session, teaching_frames(second))
        noticed = session.status().new_terrain
        asked = any(query.frame >= arrival for query in session.queries()[:1])
        after = answer(session, SAFETY_BUDGET // 2)
    with observing(second, config) as session:
        fresh = answer(session, SAFETY_BUDGET)
    was, stays = accuracy([before, after], held_out_frames(first))
    alone, joint = accuracy([fresh, after], held_out_frames(second))
    return {
        'false alarm': 100.0 * false_alarm,
        'noticed': 100.0 * noticed,
        'asked first': 100.0 * asked,
        'new, against fresh': joint.miou - alone.miou,
        'old, against before': stays.miou - was.miou,
    }


def _half(scene: Scene, parity: int) -> Iterator[LogFrame]:
    for index, frame in enumerate(scene):
        if index // BLOCK % 2 == parity and frame.truth is not None:
            yield frame
