"""Frame to mask against the paper's recipe written plainly, and the time of Session's calls."""

import itertools
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from benchmarks.timing import cpu_ms, report

# isort: split
import cv2
import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.scenes import pictured, shifted, teach
from terrain_al import Config, Session
from terrain_al.experiments.operator import answer

SIZES = (320, 240), (640, 480), (1920, 1080)


class Baseline:
    """A 16x16 window at every pixel: 15 `cv2.blur` planes, and `LinearSVC.decision_function`."""

    def __init__(self, bgr: np.ndarray, truth: np.ndarray) -> None:
        self._bins = np.float32([np.arange(256) * 5 // 256 == bin_ for bin_ in range(5)])
        self._planes = np.empty((15, *truth.shape), np.float32)
        self._svm = LinearSVC().fit(self._features(bgr)[::997], truth.ravel()[::997] == 1)

    def segment(self, bgr: np.ndarray) -> np.ndarray:
        return self._svm.decision_function(self._features(bgr)).reshape(bgr.shape[:2]) > 0

    def _features(self, bgr: np.ndarray) -> np.ndarray:
        sources = itertools.product(cv2.split(bgr), self._bins)
        for plane, (channel, bin_) in zip(self._planes, sources, strict=True):
            cv2.blur(cv2.LUT(channel, bin_), (16, 16), plane)
        return self._planes.reshape(15, -1).T


def per_frame(work, pairs: list) -> float:
    frames = itertools.cycle(bgr for bgr, _ in pairs)
    return cpu_ms(lambda: work(next(frames)))


def masks() -> None:
    usual = pictured(SIZES[1])
    learners = {
        'Paper preset': teach(Session(config=Config.paper()), usual),
        'Default, 50 labels': teach(Session(), usual),
        'Default, 500 labels': teach(Session(), usual, 500),
    }
    rows = [['Frame to mask, ms (times faster)', 'Baseline', *learners]]
    for size in SIZES:
        pairs = pictured(size)
        baseline = per_frame(Baseline(*pairs[0]).segment, pairs)
        times = (per_frame(session.segment, pairs) for session in learners.values())
        cells = (f'{ms:.2f} ({baseline / ms:.1f}x)' for ms in times)
        rows.append([f'{size[0]}x{size[1]}', f'{baseline:.1f}', *cells])
    report(rows)
    print(f'The network ran in {"onnxruntime" if find_spec("onnxruntime") else "OpenCV"}.\n')
    if find_spec('transformers'):
        against_dinov2(learners['Default, 50 labels'], usual)


def against_dinov2(session: Session, pairs: list) -> None:
    """Its features alone, in float32, at 448x336: the size of the rival in docs/results.md."""
    import torch

    from training.teacher import load_teacher

    teacher = load_teacher(torch.float32)
    theirs, ours = (
        per_frame(work, pairs) for work in (lambda bgr: teacher(bgr, 768), session.segment)
    )
    report(
        [
            ['640x480', 'DINOv2-small, ms', 'Default, ms', 'Times faster'],
            ['', theirs, ours, theirs / ours],
        ]
    )


def calls(path: Path, size: tuple[int, int], pool: int, labels: int) -> list:
    pairs = pictured(size)

    def observe(bgr: np.ndarray, truth: np.ndarray) -> float:
        start = time.process_time()
        session.observe(bgr, truth)
        return 1000 * (time.process_time() - start)

    with Session(path, Config(pool_size=pool)) as session:
        times = [observe(*pair) for pair in shifted(pairs, pool)]
        teach(session, pairs, labels)
        answering = cpu_ms(lambda: answer(session, 1), 0.3)
    opening = cpu_ms(lambda: Session(path, read_only=True).model, 0.3)
    return [f'{size[0]}x{size[1]}', pool, labels, np.median(times), answering, opening]


if __name__ == '__main__':
    masks()
    cases = [
        (SIZES[1], 6000, 50),
        (SIZES[2], 6000, 50),
        (SIZES[1], 60000, 50),
        (SIZES[1], 6000, 500),
    ]
    with tempfile.TemporaryDirectory() as folder:
        timed = [calls(Path(folder, f'{n}.db'), *case) for n, case in enumerate(cases)]
    report(
        [['Frame', 'Pool', 'Labels', 'Observe, ms', 'Ask, answer, train, ms', 'Open, ms'], *timed]
    )
