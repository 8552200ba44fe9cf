"""What a planner reads: `~/scan`, `~/free`, `~/grid`, `~/costs`, `~/cloud` and `~/label_info`.

Silence is the safe state: whatever is missing, nothing is published, and Nav2 stops the robot.
"""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Protocol

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan, PointCloud2
from std_msgs.msg import Header

from terrain_al.geometry.local_map import LocalMap, Scan
from terrain_al.geometry.plan import Plan
from terrain_al.geometry.reach import default_range_max
from terrain_al.kinds import Kinds
from terrain_al.logs.messages import make_cloud
from terrain_al.ros.messages import make_message
from terrain_al.ros.navigation.calibration import LATCHED
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy
from terrain_al.ros.navigation.motion import Motion
from terrain_al.ros.navigation.mounts import Mounts
from terrain_al.ros.navigation.settings import NavigationSettings

_QOS = QoSProfile(depth=5)
_BOUNCE = 0.2  # A smaller change of height, as a share of it, keeps the map and its range.


class MapViewer(Protocol):
    """Whatever shows the map to a person."""

    def show(self, plan: Callable[[], Plan]) -> None:
        """Call `plan` if anyone is looking."""


class Navigation:
    """The publishers, with what all cameras share: the map, the robot's motion and its TF."""

    def __init__(
        self, node: Node, settings: NavigationSettings, cameras: Sequence[str], kinds: Kinds
    ) -> None:
        self._node, self._cameras = node, cameras
        self.motion, self.mounts = Motion(node), Mounts(node, settings)
        self.viewer: MapViewer | None = None
        self.unseeing: tuple[str, ...] = ()  # The cameras whose sectors the last scan blocked.
        self._scans = node.create_publisher(LaserScan, '~/scan', _QOS)
        self._free = node.create_publisher(LaserScan, '~/free', _QOS)
        self._grids = node.create_publisher(OccupancyGrid, '~/grid', _QOS)
        self._clouds = node.create_publisher(PointCloud2, '~/cloud', _QOS)
        self._costs = node.create_publisher(OccupancyGrid, '~/costs', LATCHED) if kinds else None
        self._publishers = [self._scans, self._free, self._grids, self._clouds]
        self._publishers += [self._costs] if self._costs else []
        self._cost_by_id = np.array([kinds.cost_of(word) for word in kinds.words], np.int8)
        self._heights: dict[str, float] = {}
        self._map: LocalMap | None = None
        if find_spec('vision_msgs'):
            self._publish_label_info(kinds.words)

    @property
    def settings(self) -> NavigationSettings:
        """Those in force."""
        return self.mounts.settings

    @property
    def wants_kinds(self) -> bool:
        """Whether anyone reads the costs."""
        return bool(self._costs and self._costs.get_subscription_count())

    def configure(self, settings: NavigationSettings) -> None:
        """Follow these settings from the next frame on, with a new map if they are new."""
        if settings != self.settings:
            self.mounts.settings = settings
            self.restart()

    def restart(self) -> None:
        """Forget the map."""
        self._heights, self._map = {}, None

    def map_for(self, camera: str, height: float) -> LocalMap:
        """Return the map for a camera at that height. It reaches as far as the highest can see."""
        known = self._heights.get(camera, 0.0)
        if not self._map or abs(height - known) > _BOUNCE * known:
            self._heights[camera] = height
            reach = self.settings.range_max or default_range_max(max(self._heights.values()))
            if not self._map or reach != self._map.range_max:
                self._map = LocalMap(reach, self.settings.robot_radius, cameras=self._cameras)
        return self._map

    def publish(self, header: Header, local: LocalMap, scan: Scan) -> None:
        """Publish a map's latest scan, and whatever else of it someone subscribes to.

        A frame that another has overtaken waits for the next scan, unless it blocks a sector.
        """
        before, self.unseeing = self.unseeing, scan.unseeing
        if not (local.newest or scan.blocked or scan.unseeing != before):
            return
        self._scans.publish(to_laser_scan(scan.ranges, scan, header))
        if scan.free is not None and self._free.get_subscription_count():
            self._free.publish(to_laser_scan(scan.free, scan, header))
        grid, ground_z = local.grid, self.settings.ground_z
        if self._grids.get_subscription_count():
            corner = -grid.half * (1 + 1j)
            self._grids.publish(
                to_occupancy(local.draw(scan), corner, grid.resolution, header, ground_z)
            )
        if self._costs and self.wants_kinds and not scan.blocked:
            frame = self.motion.frame if scan.free is not None else ''
            placed = Header(stamp=header.stamp, frame_id=frame or header.frame_id)
            cells, corner = grid.costs(scan.marks, self._cost_by_id)
            self._costs.publish(to_occupancy(cells, corner, grid.resolution, placed, 0.0))
        if self.viewer:
            self.viewer.show(lambda: Plan.of(local, scan))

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

    def _publish_label_info(self, words: Sequence[str]) -> None:
        from vision_msgs.msg import LabelInfo, VisionClass

        publisher = self._node.create_publisher(LabelInfo, '~/label_info', LATCHED)
        classes = [VisionClass(class_id=value, class_name=name) for value, name in enumerate(words)]
        publisher.publish(LabelInfo(class_map=classes))
        self._publishers.append(publisher)
