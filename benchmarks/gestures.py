"""How far ten gestures take a new session: python -m benchmarks.gestures [LOG ...]

A scripted operator looks at a few of the teaching frames, picks the largest wrong region, and taps
its middle or draws one straight stroke within it. The held-out frames of the field protocol score
the result, beside as many answered questions. The target is 92 mIoU on the near scenes.
"""

import functools

from benchmarks.timing import report  # isort: split

import cv2
import numpy as np

from benchmarks.scenes import by_scene, options
from terrain_al import Config, Session
from terrain_al.classes import DECIDED, GROUND, NAMES
from terrain_al.experiments import operator, protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.logs.log import LogFrame

GESTURES = (2, 5, 10)
GLANCES = 3  # Frames that pass in the live view before the operator holds the worst.
MARGIN = 8  # Pixels that a stroke keeps from the edge of its region, if there is room.


def wrong_regions(session: Session, frame: LogFrame) -> list[tuple[int, np.ndarray]]:
    """Return for each class the largest region of it that the mask gets wrong."""
    called, counts, regions = session.segment(frame).mask == GROUND, session.counts(), []
    lacking = [value for value in DECIDED if not counts[NAMES[value]]]
    for value in lacking or DECIDED:
        wrong = (frame.truth == value) & (bool(lacking) | (called != (value == GROUND)))
        count, parts, stats, _ = cv2.connectedComponentsWithStats(wrong.view(np.uint8))
        if count > 1:
            regions.append((value, parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()))
    return regions


def gesture(region: np.ndarray, stroke: bool, rng: np.random.Generator) -> np.ndarray:
    """Return the (x, y) of a region's middle, or the ends of a long line that stays inside it."""
    depth = cv2.distanceTransform(np.pad(region, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    if not stroke:
        return np.array([cv2.minMaxLoc(depth)[3]])
    inner = depth >= min(MARGIN, depth.max() / 2)
    lines = rng.choice(np.argwhere(inner), (30, 2))
    lines = np.concatenate([lines, lines[:1, [0, 0]]])  # A dab, should all the lines leave it.
    ys, xs = np.linspace(lines[:, 0], lines[:, 1], 50).round().astype(int).T
    lengths = np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1)
    return lines[np.where(inner[ys, xs].all(1), lengths, -1).argmax(), :, ::-1]


def run(way: str, frames: list[LogFrame], seed: int) -> dict:
    """Return the mIoU after each number of GESTURES."""
    session, rng = protocol.observing(frames, Config(seed=seed)), np.random.default_rng(seed)
    teaching, models = list(protocol.teaching_frames(frames)), []
    for _ in range(GESTURES[-1]):
        if way == 'questions':
            operator.answer(session, 1)
        else:
            seen = [teaching[at] for at in rng.integers(len(teaching), size=GLANCES)]
            if faults := [(f, *found) for f in seen for found in wrong_regions(session, f)]:
                frame, value, region = max(faults, key=lambda fault: fault[2].sum())
                session.teach_stroke(frame, gesture(region, way == 'strokes', rng), NAMES[value])
        models.append(session.model)
    scores = protocol.accuracy([models[n - 1] for n in GESTURES], protocol.held_out_frames(frames))
    return {count: score.miou for count, score in zip(GESTURES, scores, strict=True)}


def main() -> None:
    given = options(__doc__)
    paths = next(iter(given.groups.values()))  # The near scenes, unless logs were named.
    rows = [['Gesture', *(f'mIoU {n}' for n in GESTURES), *(f'{p.name} 10' for p in paths)]]
    for way in 'strokes', 'taps', 'questions':
        scenes = by_scene(functools.partial(run, way), paths, given.seeds)
        figures = [*mean_of(scenes).values(), *(scene[GESTURES[-1]] for scene in scenes)]
        rows.append([way, *(f'{figure:.1f}' for figure in figures)])
    report(rows)


if __name__ == '__main__':
    main()
