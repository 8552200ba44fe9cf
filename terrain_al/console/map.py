"""The map from above, which is copied only while a page shows it."""

import math
import time
from collections.abc import Callable

from terrain_al.console.live import STALE_S
from terrain_al.geometry.plan import Plan

SIDE = 400  # Pixels.
PERIOD_S = 0.2


class MapView:
    """`show` is for the scan's thread, the rest for the server's."""

    def __init__(self) -> None:
        self._plan: Plan | None = None
        self._offered = self._asked = self._copied = -math.inf

    def show(self, plan: Callable[[], Plan]) -> None:
        """Call `plan` if a page is looking, and the last copy is no longer new."""
        now = self._offered = time.monotonic()
        if now - self._asked < STALE_S and now - self._copied > PERIOD_S / 2:
            self._plan, self._copied = plan(), now

    def state(self) -> str:
        """Return 'none' before the first scan, and then 'live' or 'stale'."""
        if self._offered < 0:
            return 'none'
        return 'live' if time.monotonic() - self._offered < STALE_S else 'stale'

    def newest(self) -> Plan | None:
        """Return a recent plan, if there is one, and ask for more."""
        self._asked = time.monotonic()
        return self._plan if self._asked - self._copied < STALE_S else None
