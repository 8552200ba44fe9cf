"""How long an operator waits for the console, in real Chromium: python -m benchmarks.console

The console, its worker and a 30 Hz mask loop share this process, as they share the node's. The
session is on disk. Times are the page's own, from the key or click to the picture being drawn.
"""

import argparse
import contextlib
import itertools
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import report  # isort: split

import cv2
import numpy as np

from terrain_al import Config, Session
from terrain_al.experiments.operator import answer_from
from terrain_al.logs.log import Frame
from terrain_al.logs.world import WorldLog
from terrain_al.vision.windows import Box

sys.path.insert(0, str(Path(__file__).parent.parent / 'test'))
from support.browser import DESKTOP, Tab, open_browser
from support.console import Served

POOL = Config().pool_size
CASES = {  # Frame size, pool, labels.
    'usual': ((640, 480), POOL, 50),
    '10x frame, pool and labels': ((2048, 1536), 10 * POOL, 500),
    '2,000 labels': ((640, 480), POOL, 2000),
}

_TIME = """async ([start, key]) => {
  const text = id => document.getElementById(id).textContent;
  const tiles = () => [...document.querySelectorAll('.tile img')];
  const before = [text('question-id'), text('page')];
  const began = performance.now();
  if (start) document.querySelector(start).click();
  else dispatchEvent(new KeyboardEvent('keydown', { key }));
  const done = {
    '': () => text('question-id') && text('question-id') !== before[0],
    '#later': () => text('page') !== before[1] && tiles().every(image => image.naturalWidth),
    '.tile': () => document.getElementById('editor').open,
  }[start];
  do await new Promise(requestAnimationFrame); while (!done());
  return performance.now() - began;
}"""


def taught(path: Path, frames: list[Frame], pool: int, labels: int) -> Session:
    """Return a session with that many true labels, at random places."""
    session = Session(path, Config(pool_size=pool))
    rng = np.random.default_rng(0)
    for index in range(labels):
        frame = frames[index * len(frames) // labels]
        x, y = rng.integers(np.array(frame.truth.shape[::-1]) - 16)
        session.teach(frame.bgr, x + 8, y + 8, answer_from(frame.truth, Box(x, y, 16, 16)))
    return session


@contextlib.contextmanager
def camera(served: Served, frames: list[np.ndarray]) -> Iterator[None]:
    """Mask and show frames at 30 Hz, and offer them to the pool, as the node does."""
    done = threading.Event()

    def run() -> None:
        for bgr in itertools.cycle(frames):
            due = time.monotonic() + 1 / 30
            served.show(bgr)
            served.worker.offer(bgr)
            if done.wait(due - time.monotonic()):
                return

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def measure(tab: Tab, frames: list[Frame], answers: int) -> list[float]:
    """Return the median and the worst wait for a question, then the gallery's medians, in ms."""
    questions, pages, openings = [], [], []
    for _ in range(answers):
        tab.question()
        questions.append(tab.page.evaluate(_TIME, ['', tab.judge(frames)[0]]))
    tab.question()
    for _ in range(3):
        pages.append(tab.page.evaluate(_TIME, ['#later', '']))
        openings.append(tab.page.evaluate(_TIME, ['.tile', '']))
        tab.press('Close')
    median = statistics.median
    return [median(questions), max(questions), median(pages), median(openings)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--answers', type=int, default=15, help='timed answers in each case')
    answers = parser.parse_args().answers
    frames = list(WorldLog(frames=40))
    rows = [['Case', 'Pool', 'Next question, ms', 'Worst', 'Gallery page, ms', 'Open a label, ms']]
    with open_browser() as browser, tempfile.TemporaryDirectory() as folder:
        for name, (size, pool, labels) in CASES.items():
            scaled = [Frame(frame.name, cv2.resize(frame.bgr, size)) for frame in frames]
            session = taught(Path(folder, f'{labels}.db'), frames, pool, labels)
            with (
                contextlib.closing(Served(session, scaled)) as served,
                camera(served, [frame.bgr for frame in scaled]),
            ):
                tab = Tab(browser, served.address, DESKTOP)
                times = measure(tab, frames, answers)
                tab.page.close()
                rows.append([name, served.worker.snapshot.status.pool, *map(round, times)])
    report(rows)


if __name__ == '__main__':
    main()
