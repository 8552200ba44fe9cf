"""A rover in the rendered world whose camera feeds the real node, one frame at a time.

It waits for each frame's scan before it moves, so a busy machine changes nothing but the time.
"""

import functools
import itertools
import tempfile
import time
from pathlib import Path

from support.ros import TIMEOUT  # isort: skip (it skips the tests where there is no ROS)

from sensor_msgs.msg import CameraInfo, Image, LaserScan

from terrain_al import Session
from terrain_al.experiments.operator import answer_from
from terrain_al.logs.world import WorldLog
from terrain_al.ros.messages import from_marker, stamp_ns, to_camera_info, to_image
from terrain_al.session.worker import OBSERVE_PERIOD

WORLD = WorldLog(size=(320, 240))
MOUNT = {'camera.height': WORLD.mount.height, 'camera.pitch': WORLD.mount.pitch}
ANSWERS = 30


@functools.cache
def _taught():
    frames = list(WORLD)
    with tempfile.TemporaryDirectory() as folder:
        with Session(Path(folder, 'park.db')) as session:
            truths = {session.observe(frame.bgr): frame.truth for frame in frames}
            for _ in range(ANSWERS):
                query = session.queries()[0]
                session.answer(query.id, answer_from(truths[query.frame], query))
        return Path(folder, 'park.db').read_bytes()


def taught_session(graph):
    """Return a new session file with 30 scripted answers, the same ones on every run."""
    path = graph.home / 'park.db'
    path.write_bytes(_taught())
    return path


class Rover:
    """Starts the node. `info` goes out with each frame, unless it is None."""

    def __init__(self, graph, *, image='/image', info_qos=5, **parameters):
        self.graph = graph
        self.info = to_camera_info(WORLD.camera, graph.header())
        self.infos = graph.node.create_publisher(CameraInfo, '/camera_info', info_qos)
        self.scans = graph.listen(LaserScan, '/terrain_al/scan')
        self.masks = graph.listen(Image, '/terrain_al/mask')
        self._images = graph.node.create_publisher(Image, image, 5)
        self.node = graph.start('-r', f'image:={image}', **parameters)
        graph.until(self._images.get_subscription_count)

    def send(self, bgr, header=None):
        """Publish a frame, and return its stamp."""
        header = header or self.graph.header()
        if self.info:
            self.infos.publish(self.info)
        self._images.publish(to_image(bgr, header))
        return stamp_ns(header)

    def sense(self, bgr, patience=TIMEOUT):
        """Publish a frame and return its scan, or None if none comes in `patience` seconds."""
        self.scans.clear()
        self.masks.clear()
        stamp, deadline = self.send(bgr), time.monotonic() + patience

        def scan():
            return next((s for s in self.scans if stamp_ns(s.header) == stamp), None)

        self.graph.until(lambda: scan() or time.monotonic() > deadline, patience + TIMEOUT)
        return scan()

    def repeat(self, bgr, condition, header=None):
        """Publish a frame again and again, until `condition()` is true, and return that."""

        def again():
            self.send(bgr, header)
            self.graph.spin(0.1)
            return condition()

        return self.graph.until(again)

    def first_scan(self, bgr):
        """Return the scan of a frame, once every topic has connected."""
        self.repeat(bgr, lambda: self.scans)
        return self.sense(bgr)

    def complaint(self, bgr, words):
        """Return the scan's diagnostic message, once it holds `words`."""
        self.repeat(bgr, lambda: words in self.graph.status('scan')['message'])
        return self.graph.status('scan')['message']

    def teach(self):
        """Drive through the park, then give 30 scripted answers over the topics."""
        operator, truths = self.graph.operator(), {}
        for frame in itertools.islice(WORLD, 0, None, 3):
            truths[self.send(frame.bgr)] = frame.truth
            self.graph.spin(OBSERVE_PERIOD * 1.1)
        for _ in range(ANSWERS):
            marker = operator.question()
            truth = truths[stamp_ns(marker.header)]
            operator.answer(marker.id, answer_from(truth, from_marker(marker)))
            operator.open.clear()  # They are sent again, best first, once the answer is learnt.
        operator.question()
