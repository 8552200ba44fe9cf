"""The open questions on `~/queries` and `~/query_image`, and the acknowledgement of answers."""

import math
import time

import numpy as np
from rclpy.node import Node
from visualization_msgs.msg import ImageMarker

from terrain_al.frame import Origin
from terrain_al.images.drawing import query_card
from terrain_al.ros import qos
from terrain_al.ros.mailbox import Mailbox
from terrain_al.ros.messages import to_header, to_marker, to_removal
from terrain_al.ros.outputs import ImageOutput
from terrain_al.session.records import Query
from terrain_al.session.session import Session
from terrain_al.session.worker import Snapshot, Worker

_SETTLE_SECONDS = 3.0  # For the last acknowledgement to arrive.


class Questions:
    """Keeps the topics in step with the worker's snapshots."""

    def __init__(self, node: Node, worker: Worker, mailbox: Mailbox, batch_size: int) -> None:
        self._node, self._worker, self._mailbox = node, worker, mailbox
        self._qos = qos.question_history(batch_size)
        self._markers = node.create_publisher(ImageMarker, '~/queries', self._qos)
        self._image = ImageOutput(node, '~/query_image', compressed=True)
        self._open: dict[int, Query] = {}
        self._card: tuple[int, np.ndarray] | None = None
        self._last_closed = math.inf
        self.active = False
        worker.listen(lambda snapshot: mailbox.post(self._update, snapshot))

    def acknowledge(self, query_id: int) -> None:
        """Say that the answer to a question is on the disk."""
        query = self._open.pop(query_id, None)
        self._markers.publish(to_removal(query_id, query.origin if query else Origin()))
        self._last_closed = time.monotonic()

    def repeat(self) -> None:
        """Send the open questions again, for viewers that keep no history."""
        if not self._open and time.monotonic() - self._last_closed > _SETTLE_SECONDS:
            self._forget_closed()
        self._send()

    def destroy(self) -> None:
        self._node.destroy_publisher(self._markers)
        self._image.destroy()

    def _forget_closed(self) -> None:
        """Replace the publisher, as no new markers will push the old ones out of its history."""
        old = self._markers
        self._markers = self._node.create_publisher(ImageMarker, '~/queries', self._qos)
        self._node.destroy_publisher(old)
        self._last_closed = math.inf

    def _update(self, snapshot: Snapshot) -> None:
        before, self._open = self._open, {query.id: query for query in snapshot.queries}
        if closed := [query for query in before.values() if query.id not in self._open]:
            self._last_closed = time.monotonic()
            self._worker.submit(lambda session: self._acknowledge_answered(session, closed))
        if [query_id for query_id in before if query_id in self._open] != list(self._open):
            self._send()

    def _acknowledge_answered(self, session: Session, closed: list[Query]) -> None:
        """Acknowledge the console's answers. A question that was only withdrawn just lapses."""
        for query in closed:
            if session.answer_of(query.id) is not None:
                self._mailbox.post(self._remove, query)

    def _remove(self, query: Query) -> None:
        self._markers.publish(to_removal(query.id, query.origin))

    def _send(self) -> None:
        if not self.active or not self._open:
            return
        for query in self._open.values():
            self._markers.publish(to_marker(query))
        if self._image.wanted:
            first = next(iter(self._open))
            if self._card and self._card[0] == first:
                self._show(*self._card)
            else:
                self._worker.submit(lambda session: self._draw(session, first))

    def _draw(self, session: Session, query_id: int) -> None:
        card = query_card(session.picture(query_id), query_id, session.kinds.answers)
        self._mailbox.post(self._show, query_id, card)

    def _show(self, query_id: int, card: np.ndarray) -> None:
        self._card = query_id, card
        if self.active and query_id == next(iter(self._open), None):
            self._image.publish(to_header(self._open[query_id].origin), lambda: card)
