"""Masks that wait for their mount, since TF for an image often arrives just after it."""

import collections
import math
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from terrain_al.errors import InputError

_PATIENCE, _RETRY = 0.3, 0.01  # Seconds.
_MOST_WAITING = 20

Mask = TypeVar('Mask')


class Waiting(Generic[Mask]):
    """Hands masks to `send`, and tries again for a while if that raises an InputError."""

    def __init__(self, node: Node, send: Callable[[Mask], None], *, patient: bool) -> None:
        self._node, self._send, self._patient = node, send, patient
        self._masks: collections.deque[tuple[float, Mask]] = collections.deque(maxlen=_MOST_WAITING)
        self._retry = node.create_timer(
            _RETRY, self._drain, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._retry.cancel()
        self._last_sent = -math.inf
        self.clear = self._masks.clear
        self.error: Exception | None = InputError('no frame has been segmented yet')

    def add(self, mask: Mask) -> None:
        """Send a mask now, or as soon as it can be."""
        self._masks.append((time.monotonic(), mask))
        self._drain()

    def abandon(self, error: Exception) -> None:
        """Forget the waiting masks, for that reason."""
        self._masks.clear()
        self.error = error

    def destroy(self) -> None:
        self._node.destroy_timer(self._retry)

    def _drain(self) -> None:
        try:
            self._send_newest(time.monotonic())
        except Exception as error:  # It may be the timer that called, and the node must run on.
            self.abandon(error)
        if self._masks and self._patient:
            self._retry.reset()
        else:
            self._masks.clear()
            self._retry.cancel()

    def _send_newest(self, now: float) -> None:
        """Send the newest mask that can be sent, and forget those before it."""
        while self._masks and now - self._masks[0][0] > _PATIENCE:
            self._masks.popleft()
        for index in reversed(range(len(self._masks))):
            try:
                self._send(self._masks[index][1])
            except InputError as error:
                if now - self._last_sent > _PATIENCE:
                    self.error = error
                continue
            self.error, self._last_sent = None, now
            for _ in range(index + 1):
                self._masks.popleft()
            return
