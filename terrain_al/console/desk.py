"""Teaching at a desk: the console on a log, with no ROS."""

import contextlib
import time

from tqdm import tqdm

from terrain_al.console.player import Player
from terrain_al.console.server import Console
from terrain_al.console.settings import ConsoleSettings
from terrain_al.console.token import load_token
from terrain_al.logs.log import Log
from terrain_al.session.session import Session
from terrain_al.session.worker import Worker

STILLS_HZ = 1.0  # For a log with no rate: slow enough to tap a picture.
_POLL_S = 0.05


def teach(log: Log, session: Session, *, host: str, port: int) -> None:
    """Ask about the whole log in the browser until Ctrl-C, then close the session."""
    worker = Worker(session)
    settings = ConsoleSettings(console=True, console_host=host, console_port=port)
    player = Player()
    console = Console(worker, settings, token=load_token(session.path), player=player)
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
            _play(log, worker, console, player)


def _play(log: Log, worker: Worker, console: Console, player: Player) -> None:
    for frame in log:
        due = time.monotonic() + 1 / max(log.rate or STILLS_HZ, STILLS_HZ)
        model = worker.snapshot.model
        console.show(frame, model.segment(frame))
        while (time.monotonic() < due and not player.paused) or not player.advances():
            time.sleep(min(max(due - time.monotonic(), 0) or _POLL_S, _POLL_S))
            if model is not worker.snapshot.model:
                model = worker.snapshot.model
                console.show(frame, model.segment(frame))
