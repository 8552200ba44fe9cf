"""A thread that owns a Session, so that learning never holds up a mask."""

import collections
import dataclasses
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import numpy as np

from terrain_al.errors import InputError, StoreError, TerrainError
from terrain_al.frame import Frame
from terrain_al.model.base import Model
from terrain_al.session.keeper import Rigs
from terrain_al.session.records import Edits, Query, Status
from terrain_al.session.session import Session

MAX_WAITING_CALLS = 1024
OBSERVE_PERIOD = 0.5  # Seconds. Frames closer in time than this add little to the pool.
RECHECK_PERIOD = 5.0  # Seconds between looks at a disk that refused a write.
_QUICK_START = 100  # Pictures. With more to read, the first masks do not wait for the model.
LOADING = 'the labels are being read: the mask is all unknown for a few seconds'

Result = TypeVar('Result')
_Offer = tuple[Frame | np.ndarray, Any]


@dataclasses.dataclass(frozen=True)
class Snapshot:
    """The session at one moment, safe to read from any thread."""

    model: Model
    queries: tuple[Query, ...]
    status: Status
    error: str = ''
    version: int = dataclasses.field(default=0, compare=False)
    edits: Edits = dataclasses.field(default_factory=Edits)
    rigs: Rigs = dataclasses.field(default_factory=dict)
    loading: bool = False  # There are labels, but their model is not trained yet.


class Worker:
    """Runs calls on a session one at a time, and keeps `snapshot` up to date after them."""

    def __init__(self, session: Session) -> None:
        self._session = session
        status = Status(**session.counts(), ready=False, enough=False, new_terrain=False)
        self.snapshot = Snapshot(session.blank_model, (), status)
        self._listeners: list[Callable[[Snapshot], None]] = []
        self._calls: collections.deque[tuple[Callable[[Session], Any], Future]] = (
            collections.deque()
        )
        self._frames: dict[str, _Offer] = {}  # By camera, so that a fast one starves no other.
        self._next_frame: dict[str, float] = {}
        self._recheck_at: float | None = None
        self._stopping = False
        self._fault = ''
        self._wake = threading.Condition()
        self._thread = threading.Thread(target=self._run, name='learner', daemon=True)
        if session.backlog > _QUICK_START:
            self._publish(loading=True)
        else:
            self._learn([], ask=False)

    def start(self) -> None:
        """Start the thread."""
        self._thread.start()

    def stop(self) -> None:
        """Finish the waiting calls, end the thread and close the session."""
        with self._wake:
            self._stopping = True
            self._wake.notify()
        if self._thread.is_alive():
            self._thread.join()
        self._session.close()

    def listen(self, callback: Callable[[Snapshot], None]) -> None:
        """Have `callback` called, in the worker's thread, with each new snapshot."""
        self._listeners.append(callback)

    def offer(self, frame: Frame | np.ndarray, tag: Any = None) -> None:
        """Offer a frame to the pool without waiting. Its pixels must not change afterwards."""
        camera = frame.origin.camera if isinstance(frame, Frame) else ''
        if (now := time.monotonic()) >= self._next_frame.get(camera, 0):
            self._next_frame[camera] = now + OBSERVE_PERIOD
            with self._wake:
                self._frames[camera] = frame, tag
                self._wake.notify()

    def submit(self, call: Callable[[Session], Result]) -> 'Future[Result]':
        """Run `call(session)` in the thread. The future resolves before any retraining."""
        future: Future[Result] = Future()
        with self._wake:
            if self._stopping:
                future.set_exception(InputError('the session is closing: try again once it is up'))
            elif len(self._calls) >= MAX_WAITING_CALLS:
                future.set_exception(
                    InputError(f'{MAX_WAITING_CALLS} requests are waiting: send this one again')
                )
            else:
                self._calls.append((call, future))
                self._wake.notify()
        return future

    def _run(self) -> None:
        if self.snapshot.loading:
            self._learn([], ask=False)
            self._publish(loading=False)
        while True:
            with self._wake:
                patience = RECHECK_PERIOD if self._session.write_error else None
                self._wake.wait_for(lambda: self._calls or self._frames or self._stopping, patience)
                frames, self._frames = list(self._frames.values()), {}
                waiting, stopping = len(self._calls), self._stopping
            for _ in range(waiting):
                self._call(*self._calls.popleft())
            if stopping:
                return
            self._learn(frames)

    def _call(self, call: Callable[[Session], Any], future: Future) -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            result = call(self._session)
        except Exception as error:
            self._publish()
            future.set_exception(error)
        else:
            self._publish()
            future.set_result(result)

    def _learn(self, frames: list[_Offer], *, ask: bool = True) -> None:
        try:
            self._publish(model=self._session.model)
            try:
                for frame in frames:
                    self._session.observe(*frame)
                self._session.queries(ask=ask)
            except StoreError:
                if not self._session.write_error:
                    raise
            else:
                self._recheck_disk()
            self._fault = ''
            self._publish(model=self._session.model, status=self._session.status())
        except Exception as error:
            self._report(error)
            self._publish()

    def _recheck_disk(self) -> None:
        """End the alarm once there is room again, though nobody has tried another answer."""
        now = time.monotonic()
        if self._session.write_error and self._recheck_at is not None:
            if now < self._recheck_at:
                return
            self._session.recheck_disk()
        self._recheck_at = now + RECHECK_PERIOD if self._session.write_error else None

    def _publish(self, **changes: Any) -> None:
        session, old = self._session, self.snapshot
        try:
            changes.setdefault('status', dataclasses.replace(old.status, **session.counts()))
            changes['queries'] = tuple(session.queries(ask=False))
            changes['edits'], changes['rigs'] = session.edits(), session.rigs
        except Exception as error:
            self._report(error)
        problem = session.write_error or self._fault
        new = dataclasses.replace(old, error=problem, version=old.version + 1, **changes)
        if new != old:
            self.snapshot = new
            for listener in self._listeners:
                try:
                    listener(new)
                except Exception as error:
                    self._report(error)

    def _report(self, error: Exception) -> None:
        fault = f'learning has failed, so the model may be out of date: {error!r}'
        if fault != self._fault and not isinstance(error, TerrainError):
            logging.getLogger(__name__).error(fault, exc_info=error)
        self._fault = fault
