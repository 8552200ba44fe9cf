"""A camera's `depth`, or else `points`: holding each frame back until its depth has come."""

import time
from collections.abc import Callable
from typing import Any, TypeAlias

from rclpy.node import Node
from sensor_msgs.msg import Image, PointCloud2

from terrain_al.logs.pairing import MOST_SKEW, PATIENCE, Pairing
from terrain_al.ros.camera import FrameMessage, Input, is_remapped
from terrain_al.ros.messages import seconds_of

DepthMessage: TypeAlias = Image | PointCloud2
Arrival: TypeAlias = tuple[FrameMessage, float]  # A frame, and when it came by the steady clock.


class DepthInput:
    """Hands frames to `deliver`: as they come while there is no depth, and otherwise with theirs.

    Depth counts from its first message, or from the start if `use` is 'always' or its topic
    was remapped. From then on a frame without it is delivered with the reason, and never as it is.
    """

    def __init__(
        self,
        node: Node,
        topics: dict[type, str],
        deliver: Callable[[Arrival, DepthMessage | None, str], None],
        *,
        use: str,
    ) -> None:
        self._node, self._deliver, topics = node, deliver, {} if use == 'never' else topics
        self._inputs = {
            kind: Input(node, kind, name, self._on_depth) for kind, name in topics.items()
        }
        named = [kind for kind, name in topics.items() if is_remapped(node, name)]
        self._kind: type | None = next(iter(named), Image if use == 'always' else None)
        self._pairing: Pairing[Arrival, DepthMessage] = Pairing()
        self._heard = self._paired = -float('inf')
        self.skipped: Callable[[Arrival], None] = lambda _: None

    @property
    def topic(self) -> str:
        """The topic that counts, or '' if none does."""
        return self._inputs[self._kind].topic if self._kind else ''

    def on_frame(self, message: FrameMessage) -> None:
        """Take a camera's message."""
        arrival = message, time.monotonic()
        if self._kind:
            self._release(self._pairing.add_frame(seconds_of(message.header, self._node), arrival))
        else:
            self._deliver(arrival, None, '')

    def check(self) -> None:
        """Look at the publishers."""
        for kind, each in self._inputs.items():
            each.check(flowing=kind is not self._kind or time.monotonic() - self._heard < PATIENCE)

    def destroy(self) -> None:
        for each in self._inputs.values():
            each.destroy()

    def _on_depth(self, message: DepthMessage) -> None:
        # A depth image is the better match for a frame, so it takes over from a cloud.
        if self._heard < 0 or isinstance(message, Image) or self._kind is PointCloud2:
            self._kind = type(message)
            self._heard = time.monotonic()
            self._release(self._pairing.add_depth(seconds_of(message.header, self._node), message))

    def _release(self, pairs: list[tuple[Arrival, Any, float]]) -> None:
        """Deliver one of the frames that are due. If depth is the slower, the others have none."""
        if not pairs:
            return
        paired = [pair for pair in reversed(pairs) if pair[1] is not None]
        chosen = min(paired, key=lambda pair: round(abs(pair[2]), 2), default=pairs[-1])
        if paired:
            self._paired = time.monotonic()
        for pair in pairs:
            if pair is chosen and (paired or time.monotonic() - self._paired > PATIENCE):
                self._deliver(pair[0], pair[1], '' if paired else self._why_none(pair[2]))
            else:
                self.skipped(pair[0])

    def _why_none(self, skew: float) -> str:
        assert self._kind
        if time.monotonic() - self._heard > 2 * PATIENCE - 0.1:
            return f'no depth on {self.topic}: {self._inputs[self._kind].why_silent()}'
        if skew < -MOST_SKEW:
            what = (
                f'comes over {PATIENCE:g} s after its frame, has stopped, or is stamped too early'
            )
        else:
            what = f'is stamped over {MOST_SKEW:g} s from every frame'
        return f'the depth on {self.topic} {what}: check its driver and its clock'
