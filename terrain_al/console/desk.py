"""Teaching at a desk: the console on a log, with no ROS."""

import contextlib
import time

from tqdm import tqdm

from terrain_al.console.server import Console
from terrain_al.console.settings import ConsoleSettings
from terrain_al.console.token import load_token
from terrain_al.logs.log import Log
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker

STILLS_HZ = 1.0  # For a log with no rate: slow enough to tap a picture.


def teach(log: Log, session: Session, *, host: str, port: int) -> None:
    """Ask about the whole log in the browser until Ctrl-C, then close the session."""
    worker = Worker(session)
    settings = ConsoleSettings(console=True, console_host=host, console_port=port)
    console = Console(worker, settings, token=load_token(session.path))
    with contextlib.ExitStack() as running, contextlib.suppress(KeyboardInterrupt):
        running.callback(worker.stop)
        address = console.start()  # Before the log, so that a busy port is told at once.
        running.callback(console.stop)
        for frame in tqdm(log, desc='reading', unit='frame', disable=None, leave=False):
            session.observe(frame)
        worker.start()  # Only now, so that even the first questions come from the whole log.
        worker.submit(Session.queries).result()
        print(f'Open {address}\nEach answer is saved at once. Ctrl-C ends.', flush=True)
        while True:
            _play(log, worker, console)


def _play(log: Log, worker: Worker, console: Console) -> None:
    for frame in log:
        due = time.monotonic() + 1 / max(log.rate or STILLS_HZ, STILLS_HZ)
        console.show(frame.bgr, worker.snapshot.model.segment(frame))
        time.sleep(max(0.0, due - time.monotonic()))
