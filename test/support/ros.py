"""The real nodes as processes, and a peer that talks to them over DDS on an isolated graph.

    from support.ros import graph  # noqa: F401

    def test_it(graph):
        node = graph.start(seed=1)
        masks = graph.listen(Image, '/terrain_al/mask')
        graph.camera().show(bgr)
        graph.until(lambda: masks)

Callbacks run only inside `until`, `call` and `spin`, or in the thread of `background()`.
"""

import contextlib
import os
import re
import threading
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

rclpy = pytest.importorskip('rclpy')

from diagnostic_msgs.msg import DiagnosticArray, KeyValue  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.qos import QoSProfile, ReliabilityPolicy  # noqa: E402
from sensor_msgs.msg import Image  # noqa: E402
from std_msgs.msg import Header  # noqa: E402
from visualization_msgs.msg import ImageMarker  # noqa: E402

import terrain_al  # noqa: E402
from terrain_al.experiments.operator import answer_from  # noqa: E402
from terrain_al.logs.messages import stamp_ns  # noqa: E402
from terrain_al.ros import qos  # noqa: E402
from terrain_al.ros.demo import isolation  # noqa: E402
from terrain_al.ros.messages import from_marker, to_image  # noqa: E402

TIMEOUT = 60  # Seconds. Only a failing test waits this long.


class Process:
    """A running node. `log` is all that it has printed."""

    def __init__(self, words, environment, log_path):
        self._log_path = log_path
        with open(log_path, 'w') as log:
            self.popen = isolation.spawn(words, environment, stdout=log, stderr=log)
        self.pid = self.popen.pid
        self.expected_to_end = False
        self.leftovers = []

    @property
    def log(self):
        # Kilted warns of the older of the two variables that name the isolating profile.
        return re.sub('.*FASTRTPS_DEFAULT.*\n', '', self._log_path.read_text(errors='replace'))

    def stop(self):
        """End it as SIGTERM does, and return its exit status."""
        self.expected_to_end = True
        return isolation.end(self.popen)

    def wait(self):
        """Wait for it to end by itself, and return its exit status."""
        self.expected_to_end = True
        return self.popen.wait(TIMEOUT)

    def kill(self):
        """End it as `kill -9` does."""
        self.expected_to_end = True
        # Fast DDS holds a file NAME_el open for each piece of shared memory that is its own.
        locks = [f.path for f in psutil.Process(self.pid).open_files() if f.path.endswith('_el')]
        self.leftovers = [Path(name) for lock in locks for name in (lock, lock[:-3])]
        self.popen.kill()
        self.popen.wait()


class Camera:
    """Publishes `bgr` (None for nothing) at a steady rate, and remembers each stamp's `truth`."""

    def __init__(self, graph, topic, rate, best_effort, kind):
        self._graph = graph
        reliability = ReliabilityPolicy.BEST_EFFORT if best_effort else ReliabilityPolicy.RELIABLE
        profile = QoSProfile(depth=5, reliability=reliability)
        self.publisher = graph.node.create_publisher(kind, topic, profile)
        self._timer = graph.node.create_timer(1 / rate, self.send)
        self.convert = to_image
        self.frames = []
        self.truths = {}
        self.sent = 0

    def show(self, bgr, truth=None):
        """Show one frame from now on."""
        return self.play([(bgr, truth)])

    def play(self, frames):
        """Loop over (bgr, truth) pairs from now on; an empty list pauses the camera."""
        self.frames = list(frames)
        return self

    def destroy(self):
        self._graph.node.destroy_timer(self._timer)
        self._graph.node.destroy_publisher(self.publisher)

    def send(self):
        if self.frames:
            bgr, truth = self.frames[self.sent % len(self.frames)]
            header = self._graph.header()
            self.truths[stamp_ns(header)] = truth
            self.sent += 1
            self.publisher.publish(self.convert(bgr, header))


class Operator:
    """Follows a node's questions: `open` has the markers by id, `removed` the acknowledged ids."""

    def __init__(self, graph, node_name):
        self._graph = graph
        self.open, self.removed, self.markers = {}, [], []
        graph.node.create_subscription(
            ImageMarker, f'{node_name}/queries', self._on_marker, qos.QUESTIONS
        )
        self.labels = graph.node.create_publisher(KeyValue, f'{node_name}/labels', qos.ANSWERS)

    def question(self):
        """Wait for an open question, and return its marker."""
        return self._graph.until(lambda: next(iter(self.open.values()), None))

    def send(self, key, value):
        """Send an answer without waiting for its outcome."""
        self._graph.until(self.labels.get_subscription_count)
        self.labels.publish(KeyValue(key=str(key), value=value))

    def answer(self, query_id, word):
        """Send an answer, and wait for its acknowledgement."""
        before = self.removed.count(query_id)
        self.send(query_id, word)
        self._graph.until(lambda: self.removed.count(query_id) > before)

    def teach(self, camera, count):
        """Answer `count` questions from the true masks of a camera's frames."""
        for _ in range(count):
            marker = self.question()
            truth = camera.truths.get(stamp_ns(marker.header))
            self.answer(marker.id, answer_from(truth, from_marker(marker)))
            self.open.clear()  # They are sent again, best first, once the answer is learnt.

    def _on_marker(self, marker):
        self.markers.append(marker)
        if marker.action == ImageMarker.REMOVE:
            self.open.pop(marker.id, None)
            self.removed.append(marker.id)
        else:
            self.open[marker.id] = marker


class Graph:
    """An isolated graph. `node` is the test's own rclpy node; `home` is the nodes' ROS home."""

    def __init__(self, environment):
        source = str(Path(terrain_al.__file__).parent.parent)
        path = os.pathsep.join(filter(None, [source, os.environ.get('PYTHONPATH')]))
        self.environment = {**environment, 'PYTHONPATH': path}
        self.home = Path(environment['ROS_HOME'])
        self.processes = []
        self._statuses = {}
        self._spinner = None
        self.context = rclpy.Context()
        rclpy.init(args=[], context=self.context)
        self.node = rclpy.create_node('peer', context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.node.create_subscription(DiagnosticArray, '/diagnostics', self._on_diagnostics, 10)

    def start(self, *ros_args, executable='terrain_node', **parameters):
        """Start a node: `start('-r', '__ns:=/a', seed=1, **{'camera.height': 0.5})`."""
        return self.run(isolation.command(executable, parameters, ros_args))

    def run(self, words):
        """Start any command on this graph."""
        log_path = self.home / f'process{len(self.processes)}.txt'
        self.processes.append(Process(words, self.environment, log_path))
        return self.processes[-1]

    def camera(self, topic='/image', *, rate=15, best_effort=False, kind=Image):
        return Camera(self, topic, rate, best_effort, kind)

    def operator(self, node_name='/terrain_al'):
        return Operator(self, node_name)

    def header(self):
        return Header(stamp=self.node.get_clock().now().to_msg(), frame_id='camera')

    def listen(self, kind, topic, profile=10):
        """Return a list that grows by each message on a topic."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, profile)
        return messages

    def status(self, part, node_name='terrain_al'):
        """Return the latest diagnostics of camera, learning or scan: values, level and message."""
        return self._statuses.get(f'{node_name}: {part}', {'message': ''})

    def call(self, kind, service, **fields):
        """Call a service, and return its response."""
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready)
        future = client.call_async(kind.Request(**fields))
        self.until(future.done)
        self.node.destroy_client(client)
        return future.result()

    def until(self, condition, timeout=TIMEOUT):
        """Spin until `condition()` is true, and return it. Fail at once if a node dies."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            died = [p for p in self.processes if p.popen.poll() and not p.expected_to_end]
            if died or time.monotonic() > deadline:
                logs = '\n'.join(process.log for process in died or self.processes)
                raise AssertionError(f'{"a node died" if died else "timed out"}:\n{logs}')
            if self._spinner:
                time.sleep(0.01)
            else:
                self.executor.spin_once(timeout_sec=0.02)
        return result

    def spin(self, seconds):
        deadline = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > deadline, seconds + TIMEOUT)

    @contextlib.contextmanager
    def background(self):
        """Keep cameras and listeners running in a thread, while the test does something else."""
        done = threading.Event()

        def spin():
            while not done.is_set():
                self.executor.spin_once(timeout_sec=0.05)

        self._spinner = threading.Thread(target=spin, daemon=True)
        self._spinner.start()
        try:
            yield self
        finally:
            done.set()
            self._spinner.join()
            self._spinner = None

    def close(self):
        running = [process for process in self.processes if not process.expected_to_end]
        crashed = [(status, process.log) for process in running if (status := process.stop())]
        for process in self.processes:
            process.stop()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()
        for process in self.processes:
            for path in process.leftovers:
                path.unlink(missing_ok=True)
        assert not crashed, f'a node did not end cleanly: {crashed}'

    def _on_diagnostics(self, array):
        for status in array.status:
            values = {pair.key: pair.value for pair in status.values}
            self._statuses[status.name] = values | {
                'level': status.level,
                'message': status.message,
            }


@contextlib.contextmanager
def open_graph():
    """Yield a Graph, for a fixture of any scope or a benchmark."""
    with contextlib.ExitStack() as stack:
        environment = stack.enter_context(isolation.isolated_graph())
        with mock.patch.dict(os.environ, environment):
            opened = Graph(environment)
        yield stack.enter_context(contextlib.closing(opened))


@pytest.fixture
def graph():
    with open_graph() as opened:
        yield opened
