"""What a planner reads: `~/scan`, `~/free`, `~/grid`, `~/cloud` and `~/label_info`.

Silence is the safe state: whatever is missing, nothing is published, and Nav2 stops the robot.
"""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan, PointCloud2
from std_msgs.msg import Header

from terrain_al.classes import NAMES
from terrain_al.geometry.local_map import LocalMap, Scan
from terrain_al.logs.messages import make_cloud
from terrain_al.ros.messages import make_message
from terrain_al.ros.navigation.calibration import LATCHED
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy
from terrain_al.ros.navigation.motion import Motion
from terrain_al.ros.navigation.mounts import Mounts
from terrain_al.ros.navigation.settings import NavigationSettings

_QOS = QoSProfile(depth=5)


class Navigation:
    """The publishers, with what all cameras share: the robot's motion and its TF."""

    def __init__(self, node: Node, settings: NavigationSettings) -> None:
        self._node = node
        self.motion, self.mounts = Motion(node), Mounts(node, settings)
        self._scans = node.create_publisher(LaserScan, '~/scan', _QOS)
        self._free = node.create_publisher(LaserScan, '~/free', _QOS)
        self._grids = node.create_publisher(OccupancyGrid, '~/grid', _QOS)
        self._clouds = node.create_publisher(PointCloud2, '~/cloud', _QOS)
        self._publishers = [self._scans, self._free, self._grids, self._clouds]
        if find_spec('vision_msgs'):
            self._publish_label_info()

    @property
    def settings(self) -> NavigationSettings:
        """Those in force."""
        return self.mounts.settings

    def configure(self, settings: NavigationSettings) -> None:
        """Follow new settings from the next frame on, with a new map."""
        self.mounts.settings = settings

    def publish(self, header: Header, local: LocalMap, scan: Scan) -> None:
        """Publish a map's latest scan, and whatever else of it someone subscribes to."""
        self._scans.publish(to_laser_scan(scan.ranges, scan, header))
        if scan.free is not None and self._free.get_subscription_count():
            self._free.publish(to_laser_scan(scan.free, scan, header))
        if self._grids.get_subscription_count():
            self._grids.publish(to_occupancy(local, scan, header, self.settings.ground_z))

    def publish_cloud(self, header: Header, find: Callable[[], np.ndarray]) -> None:
        """Publish the points that `find` returns. It is called only if someone subscribes."""
        if self._clouds.get_subscription_count():
            points = find() + np.array([0, 0, self.settings.ground_z], np.float32)
            self._clouds.publish(make_cloud(make_message, points, header))

    def destroy(self) -> None:
        self.motion.destroy()
        self.mounts.destroy()
        for publisher in self._publishers:
            self._node.destroy_publisher(publisher)

    def _publish_label_info(self) -> None:
        from vision_msgs.msg import LabelInfo, VisionClass

        publisher = self._node.create_publisher(LabelInfo, '~/label_info', LATCHED)
        classes = [VisionClass(class_id=value, class_name=name) for value, name in enumerate(NAMES)]
        publisher.publish(LabelInfo(class_map=classes))
        self._publishers.append(publisher)
