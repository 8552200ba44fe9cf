"""The life of a node's process: start, spin, and a quiet end."""

import contextlib
import gc
import os
import signal
import sys
import tempfile
import threading
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from terrain_al.errors import TerrainError
from terrain_al.threads import use_one_thread

_ENDING_SIGNALS = {signal.SIGINT, signal.SIGTERM}
# After each NumPy or OpenCV call a mask must win the interpreter back from the worker thread.
# At Python's usual 5 ms a time, that would take far longer than the mask itself.
_SWITCH_INTERVAL = 0.0001
_CLOCK_PERIOD = 0.004  # Seconds.


class Finished(Exception):
    """Raised by a node's callback when its work is done."""


def ros_home() -> Path:
    """Return the folder in which ROS keeps a user's files."""
    return Path(os.path.expanduser(os.environ.get('ROS_HOME') or '~/.ros'))


def require_ros() -> None:
    """Raise a TerrainError that says how to get rclpy, if it is missing."""
    if find_spec('rclpy') is None:
        raise TerrainError('ROS 2 is missing: source its setup file, or run pip install ".[ros]"')


def run(module: str, node_class: str) -> int:
    """Spin the node until it finishes or a signal ends it, and return the exit status.

    The node's module is imported here, as thread pools are sized when their libraries load.
    """
    # rclpy's own handlers close the context under a running callback, which then fails loudly.
    # Blocked here, in every thread to come, the signals wait for `_spin` to take them.
    signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
    use_one_thread()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        require_ros()
        import rclpy

        _start_ros()
        try:
            _spin(getattr(import_module(module), node_class)())
        finally:
            rclpy.shutdown()
    except TerrainError as error:
        print(f'error: {error}', file=sys.stderr)
        return 1
    return 0


def _start_ros() -> None:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    arguments = sys.argv if _can_log() else [*sys.argv, '--ros-args', '--disable-external-lib-logs']
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise TerrainError(' '.join(str(error).split())) from error


def _can_log() -> bool:
    """Whether ROS can write its log file. On a read-only or full disk it would refuse to start."""
    folder = os.path.expanduser(os.environ.get('ROS_LOG_DIR') or ros_home() / 'log')
    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


class _Pace:
    """Skips some of a fast /clock. Each message costs a look at all of a node's many topics."""

    def __init__(self, node: Any) -> None:
        self._clock, self._time, self._due = node.get_clock(), 0, 0.0

    def __call__(self) -> None:
        if self._clock.ros_time_is_active and self._time != (now := self._clock.now().nanoseconds):
            time.sleep(max(self._due - time.monotonic(), 0))
            self._time, self._due = now, time.monotonic() + _CLOCK_PERIOD


def _spin(node: Any) -> None:
    from rclpy.exceptions import InvalidHandle
    from rclpy.executors import SingleThreadedExecutor

    executor = SingleThreadedExecutor()
    executor.add_node(node)
    ending = threading.Event()
    # Waking the executor is not enough: `spin_once` returns only after it has run a callback.
    signalled = node.create_guard_condition(ending.set)

    def await_signal() -> None:
        signal.sigwait(_ENDING_SIGNALS)
        with contextlib.suppress(InvalidHandle):  # The node has finished by itself.
            signalled.trigger()

    threading.Thread(target=await_signal, name='signals', daemon=True).start()
    pace = _Pace(node)
    gc.freeze()  # A full collection would walk every imported object, between two masks.
    try:
        while not ending.is_set():
            executor.spin_once()
            pace()
    except Finished:
        pass
    finally:
        node.destroy_node()
