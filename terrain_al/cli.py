"""The `terrain-al` command. Only the chosen command's module is imported, so help is quick."""

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from terrain_al.commands.arguments import make_parser
from terrain_al.errors import TerrainError
from terrain_al.threads import use_one_thread


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        args = make_parser().parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    use_one_thread()
    try:
        with _terminating_like_ctrl_c():
            return import_module(f'terrain_al.commands.{args.command}').run(args) or 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (TerrainError, OSError) as error:
        print(f'terrain-al {args.command}: {error}', file=sys.stderr)
        return 1


@contextmanager
def _terminating_like_ctrl_c() -> Iterator[None]:
    """Let SIGTERM unwind the command, so that it closes its session and clears up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
