"""Errors in the log: one line each, and never a flood."""

import re
import time
from collections.abc import Callable

from terrain_al.errors import TerrainError

_QUIET_SECONDS = 10.0
_MOST_LINES = 20  # In any such period, however different the errors.


def one_line(error: BaseException) -> str:
    """Return the text of an error, with its type unless it was written for the user."""
    text = ' '.join(str(error).split())
    return text if isinstance(error, TerrainError) else f'{type(error).__name__}: {text}'


class Complaints:
    """Logs a line unless one that differs only in its numbers was logged a moment ago."""

    def __init__(self, log: Callable[[str], object]) -> None:
        self._log = log
        self._logged: dict[str, float] = {}

    def __call__(self, line: str) -> None:
        now = time.monotonic()
        self._logged = {k: at for k, at in self._logged.items() if now - at < _QUIET_SECONDS}
        kind = re.sub(r'\b\d+(\.\d+)?\b', '', line)
        if kind not in self._logged and len(self._logged) < _MOST_LINES:
            self._logged[kind] = now
            self._log(line)
