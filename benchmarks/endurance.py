"""Memory and time per frame over 100,000 frames and 2,000 answers, in one durable Session."""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

from benchmarks.timing import report

# isort: split
import numpy as np
import psutil

from benchmarks.scenes import pictured
from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.session.worker import OBSERVE_PERIOD

RATE = 30
FRAMES_PER_ANSWER = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--frames', type=int, default=100_000)
    count = parser.parse_args().frames
    pairs, rng = pictured((640, 480)), np.random.default_rng(0)
    marks = {2500, *range(count // 4, count + 1, count // 4)}
    rows = [['Frames', 'Answers', 'Mask, ms', 'All work per frame, ms', 'Resident MB', 'File MB']]
    with tempfile.TemporaryDirectory() as folder, Session(Path(folder, 'field.db')) as session:
        times = np.zeros((1000, 2))  # Of the latest frames.
        for number, (bgr, truth) in zip(range(1, count + 1), itertools.cycle(pairs)):
            if observed := number % round(RATE * OBSERVE_PERIOD) == 1:
                shift = rng.integers(640)  # So that no view is a repeat.
                bgr, truth = np.roll(bgr, shift, 1), np.roll(truth, shift, 1)
            start = time.process_time()
            session.segment(bgr)
            masked = time.process_time()
            if observed:
                session.observe(bgr, truth)
                session.queries()
                session.status()
            if number % FRAMES_PER_ANSWER == 0:
                answer(session, 1)
            times[number % len(times)] = masked - start, time.process_time() - start
            if number in marks:
                sizes = psutil.Process().memory_info().rss, session.path.stat().st_size
                figures = *1000 * times.mean(0), *np.divide(sizes, 1e6)
                rows.append([f'{number:,}', len(session.labels()), *figures])
    report(rows)


if __name__ == '__main__':
    main()
