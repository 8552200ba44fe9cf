"""How long an operator waits for the console, in real Chromium: python -m benchmarks.console

The console, its worker and a 30 Hz mask loop share this process, as they share the node's. The
session is on disk. Times are the page's own, from the key or click to the picture being drawn.
"""

import argparse
import contextlib
import itertools
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import report, skip  # isort: split

import cv2
import numpy as np

from benchmarks.scenes import shifted
from terrain_al import Config, Session
from terrain_al.experiments.operator import answer_from
from terrain_al.images.sizes import resize_mask
from terrain_al.images.windows import Box
from terrain_al.logs.log import LogFrame
from terrain_al.logs.world import WorldLog

sys.path.insert(0, str(Path(__file__).parent.parent / 'test'))
from support.browser import DESKTOP, PROGRAMS, Tab, open_browsers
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
  const question = () => document.getElementById('question').dataset.id;
  const before = [question(), text('page')];
  const began = performance.now();
  if (start) document.querySelector(start).click();
  else dispatchEvent(new KeyboardEvent('keydown', { key }));
  const done = {
    '': () => question() !== before[0],
    '#later': () => text('page') !== before[1] && tiles().every(image => image.naturalWidth),
    '.tile': () => document.getElementById('editor').open,
  }[start];
  do await new Promise(requestAnimationFrame); while (!done());
  return performance.now() - began;
}"""


def taught(path: Path, frames: list[LogFrame], pool: int, labels: int) -> Session:
    """Return a session with that many true labels, at random places."""
    session = Session(path, Config(pool_size=pool))
    rng = np.random.default_rng(0)
    for index in range(labels):
        frame = frames[index * len(frames) // labels]
        x, y = rng.integers(np.array(frame.truth.shape[::-1]) - 16)
        session.teach(frame.bgr, x + 8, y + 8, answer_from(frame.truth, Box(x, y, 16, 16)))
    return session


@contextlib.contextmanager
def camera(served: Served, frames: list[LogFrame], size: tuple[int, int]) -> Iterator[None]:
    """Mask and show frames at 30 Hz, and offer them to the pool, as the node does."""
    done = threading.Event()
    scaled = [(cv2.resize(f.bgr, size), resize_mask(f.truth, size[::-1])) for f in frames]

    def run() -> None:
        for bgr, truth in itertools.cycle(scaled):
            due = time.monotonic() + 1 / 30
            served.show(bgr)
            served.worker.offer(bgr, truth)
            if done.wait(due - time.monotonic()):
                return

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def measure(tab: Tab, served: Served, answers: int) -> list[float]:
    """Return the median and the worst wait for a question, then the gallery's medians, in ms."""
    questions, pages, openings = [], [], []
    for _ in range(answers):
        shown = tab.question()
        query = next(query for query in served.worker.snapshot.queries if query.id == shown)
        questions.append(tab.page.evaluate(_TIME, ['', answer_from(query.tag, query)[0]]))
    tab.question()
    for _ in range(3):
        pages.append(tab.page.evaluate(_TIME, ['#later', '']))
        openings.append(tab.page.evaluate(_TIME, ['.tile', '']))
        tab.press('Close')
    median = statistics.median
    return [median(questions), max(questions), median(pages), median(openings)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--answers', type=int, default=11, help='timed answers in each case')
    answers = parser.parse_args().answers
    if not shutil.which(PROGRAMS['chromium']):
        skip('Chromium on the PATH')
    frames = list(WorldLog(frames=20))
    rows = [['Case', 'Pool', 'Next question, ms', 'Worst', 'Gallery page, ms', 'Open a label, ms']]
    with open_browsers() as start, tempfile.TemporaryDirectory() as folder:
        for name, (size, pool, labels) in CASES.items():
            session = taught(Path(folder, f'{labels}.db'), frames, pool, labels)
            pooled = (LogFrame(*pair) for pair in shifted([(f.bgr, f.truth) for f in frames], pool))
            with (
                contextlib.closing(Served(session, pooled)) as served,
                camera(served, frames, size),
            ):
                tab = Tab(start(), served.address, DESKTOP)
                times = measure(tab, served, answers)
                tab.page.close()
                rows.append([name, served.worker.snapshot.status.pool, *map(round, times)])
    report(rows)


if __name__ == '__main__':
    main()
