"""The way back from the worker's thread to the executor's, where all publishing happens."""

import collections
import functools
from collections.abc import Callable
from typing import Any

from rclpy.node import Node


class Mailbox:
    """Runs posted calls in the executor's thread, in the order of posting."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._calls: collections.deque[Callable[[], object]] = collections.deque()
        self._bell = node.create_guard_condition(self.deliver)

    def post(self, call: Callable[..., object], *arguments: Any) -> None:
        """Have `call(*arguments)` run soon. Any thread may post."""
        self._calls.append(functools.partial(call, *arguments))
        self._bell.trigger()

    def deliver(self) -> None:
        """Run the calls that are waiting."""
        for _ in range(len(self._calls)):
            self._calls.popleft()()

    def destroy(self) -> None:
        self._node.destroy_guard_condition(self._bell)
