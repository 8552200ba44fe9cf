"""The field protocol: teach a Session on half of a log's frames, and score it on the others."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from terrain_al.classes import GROUND
from terrain_al.experiments import patches
from terrain_al.experiments.operator import answer, show
from terrain_al.experiments.scores import Confusion, Reliability, percent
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
    model: Model, frames: Iterable[LogFrame], seed: int, reliability: Reliability | None = None
) -> dict[str, float]:
    """Return the intruder, stranger, clear and sky scores; NaN where no frame allows one."""
    rng, confusion = np.random.default_rng(seed), Confusion()
    ground: dict[str, list[float]] = {'intruder': [], 'stranger': [], 'clear': []}
    for frame in frames:
        assert frame.truth is not None
        result = model.segment(frame)
        confusion.add(result.mask, frame.truth)
        if reliability is not None:
            reliability.add(result.mask, result.confidence, frame.truth)
        if (site := patches.find_site(frame.truth, rng)) is None:
            continue
        masks = {'clear': result.mask}
        masks['stranger'] = model.segment(patches.with_stranger(frame.bgr, site, rng)).mask
        if (intruded := patches.with_intruder(frame.bgr, frame.truth, site, rng)) is not None:
            masks['intruder'] = model.segment(intruded).mask
        for name, mask in masks.items():
            ground[name].append(float(np.mean(patches.inner_half(site).of(mask) == GROUND)))
    intruder, stranger, clear = (percent(sum(shares), len(shares)) for shares in ground.values())
    return {
        'intruder': 100 - intruder,
        'stranger': 100 - stranger,
        'clear': clear,
        'sky': confusion.sky,
    }


def field_protocol(
    scene: Scene, config: Config, budgets: Sequence[int] = BUDGETS, recipe: Recipe | None = None
) -> Run:
    """Run the protocol once. `budgets` ascend, and include SAFETY_BUDGET."""
    with observing(scene, config, recipe) as session:
        steps = itertools.pairwise([0, *budgets])
        models = {budget: answer(session, budget - spent) for spent, budget in steps}
    confusions, reliability = accuracy([*models.values()], held_out_frames(scene)), Reliability()
    return Run(
        {budget: confusion.miou for budget, confusion in zip(models, confusions, strict=True)},
        safety(models[SAFETY_BUDGET], held_out_frames(scene), config.seed, reliability),
        reliability,
    )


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
