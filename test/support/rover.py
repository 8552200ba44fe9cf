"""A rover in the rendered world whose camera feeds the real node, one frame at a time.

It waits for each frame's scan before it moves, so a busy machine changes nothing but the time.
"""

import functools
import tempfile
from pathlib import Path

import support.ros  # noqa: F401  # isort: skip (it skips the tests where there is no ROS)

from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, Imu, LaserScan

from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.logs.log import LogFrame
from terrain_al.logs.messages import make_companions, stamp_ns
from terrain_al.logs.world import WorldLog
from terrain_al.ros.messages import make_message, to_camera_info, to_image

WORLD = WorldLog(size=(320, 240))
MOUNT = {'camera.height': WORLD.mount.height, 'camera.pitch': WORLD.mount.pitch}
ANSWERS = 30


@functools.cache
def _taught(mount):
    world = WorldLog(size=(320, 240))
    world.mount = mount
    with tempfile.TemporaryDirectory() as folder:
        with Session(Path(folder, 'park.db')) as session:
            for frame in world:
                session.observe(frame, frame.truth)
            answer(session, ANSWERS)
        return Path(folder, 'park.db').read_bytes()


def teach_park(path, mount=WORLD.mount):
    """Write a session with 30 scripted answers, the same ones on every run, and return its path."""
    path.write_bytes(_taught(mount))
    return path


def taught_session(graph):
    return teach_park(graph.home / 'park.db')


class Rover:
    """Starts the node. `info`, `pose` and `tilt` go out with each frame, unless they are None."""

    def __init__(self, graph, *, image='/image', info_qos=5, **parameters):
        self.graph = graph
        self.info = to_camera_info(WORLD.camera, graph.header())
        self.infos = graph.node.create_publisher(CameraInfo, '/camera_info', info_qos)
        self.pose = self.tilt = None
        self.odom = graph.node.create_publisher(Odometry, '/odom', 5)
        self.imu = graph.node.create_publisher(Imu, '/imu', 5)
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
        state = LogFrame(bgr, pose=self.pose, tilt=self.tilt)
        for name, message in make_companions(
            make_message, state, stamp_ns(header), tf=False
        ).items():
            getattr(self, name).publish(message)
        self._images.publish(to_image(bgr, header))
        return stamp_ns(header)

    def sense(self, bgr, header=None):
        """Publish a frame and return its scan."""
        self.scans.clear()
        self.masks.clear()
        stamp = self.send(bgr, header)
        return self.graph.until(
            lambda: next((s for s in self.scans if stamp_ns(s.header) == stamp), None)
        )

    def mask_of(self, scan):
        """Wait for the mask that has a scan's stamp. It may arrive after the scan."""
        stamp = scan.header.stamp
        return self.graph.until(
            lambda: next((m for m in self.masks[::-1] if m.header.stamp == stamp), None)
        )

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
