"""What a planner reads: `~/scan`, `~/free`, `~/grid` and `~/label_info`.

Silence is the safe state: whatever is missing, nothing is published, and Nav2 stops the robot.
"""

from importlib.util import find_spec

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.classes import NAMES
from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.model.base import Model
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation.calibration import LATCHED, Calibration
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy
from terrain_al.ros.navigation.motion import Motion
from terrain_al.ros.navigation.mounts import Mounts
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.ros.navigation.waiting import WaitingMasks

_QOS = QoSProfile(depth=5)
_BOUNCE = 0.2  # A smaller change of height, as a share of it, keeps the map and its range.


class Navigation:
    """Adds each mask to the map and publishes its scan, or knows why it cannot."""

    def __init__(
        self, node: Node, settings: NavigationSettings, motion: Motion, *, info_topic: str
    ) -> None:
        self._node, self._motion = node, motion
        self._calibration = Calibration(node, info_topic, settings.camera_image)
        self._scans = node.create_publisher(LaserScan, '~/scan', _QOS)
        self._free = node.create_publisher(LaserScan, '~/free', _QOS)
        self._grids = node.create_publisher(OccupancyGrid, '~/grid', _QOS)
        self._publishers = [self._scans, self._free, self._grids]
        if find_spec('vision_msgs'):
            self._publish_label_info()
        self._mounts = Mounts(node, settings)
        self._waiting = WaitingMasks(node, self._send, patient=self._mounts.has_tf)
        self._optics: tuple[Lens, str] | None = None  # The lens, and the body that it sees.
        self._surveyor: Surveyor | None = None
        self._height = 0.0  # That the surveyor was made for.

    @property
    def error(self) -> Exception | None:
        """Why there is no scan: an InputError for what is missing, or any other for a fault."""
        return self._waiting.error

    def configure(self, settings: NavigationSettings) -> None:
        """Follow new settings from the next frame on, with a new map."""
        self._mounts.settings, self._surveyor = settings, None

    def publish(self, header: Header, mask: np.ndarray, model: Model) -> None:
        """Publish a frame's scan and grid, now or as soon as TF reaches its stamp."""
        try:
            self._prepare(header, mask.shape, model)
        except Exception as error:
            self._waiting.abandon(error)
        else:
            self._waiting.add(header, mask)

    def destroy(self) -> None:
        self._waiting.destroy()
        self._calibration.destroy()
        self._mounts.destroy()
        for publisher in self._publishers:
            self._node.destroy_publisher(publisher)

    def _prepare(self, header: Header, shape: tuple[int, ...], model: Model) -> None:
        """Have the optics ready, or raise an InputError that names all that is missing."""
        lacking = []
        if not model.drivable:
            lacking.append('the paper preset is for comparison only: set preset to default')
        elif not model.ready:
            lacking.append('no model: teach both ground and an obstacle')
        try:
            lens = self._calibration.lens((shape[1], shape[0]))
        except InputError as error:
            lacking.append(str(error))
        if lacking:
            raise InputError('; '.join(lacking + self._lacking_mount(header)))
        if self._optics != (lens, model.body):
            self._optics, self._surveyor = (lens, model.body), None

    def _lacking_mount(self, header: Header) -> list[str]:
        try:
            self._mounts.camera(Header(frame_id=header.frame_id))  # The latest: TF may be behind.
        except InputError as error:
            return [str(error)]
        return []

    def _send(self, image: Header, mask: np.ndarray) -> None:
        mount, settings = self._mounts.camera(image), self._mounts.settings
        surveyor = self._surveyor_for(mount)
        # Nav2 would take a scan with a zero stamp for a stale one.
        stamp = image.stamp if stamp_ns(image) else self._node.get_clock().now().to_msg()
        header = Header(stamp=stamp, frame_id=settings.base_frame)
        seconds = stamp_ns(header) / 1e9
        orientation = self._motion.orientation(seconds, self._mounts.imu)
        scan = surveyor.scan(mask, mount, seconds, self._motion.pose(seconds), orientation)
        self._scans.publish(to_laser_scan(scan.ranges, scan, header))
        if scan.free is not None and self._free.get_subscription_count():
            self._free.publish(to_laser_scan(scan.free, scan, header))
        if self._grids.get_subscription_count():
            self._grids.publish(to_occupancy(surveyor.map, scan, header, settings.ground_z))

    def _surveyor_for(self, mount: Mount) -> Surveyor:
        if self._surveyor and abs(mount.height - self._height) <= _BOUNCE * self._height:
            return self._surveyor
        assert self._optics
        (lens, body), settings = self._optics, self._mounts.settings
        self._surveyor = Surveyor(
            lens, mount, body=body, range_max=settings.range_max, radius=settings.robot_radius
        )
        self._height, view = mount.height, self._surveyor.view
        self._node.get_logger().info(
            f'Scanning {"rectified" if self._calibration.rectified else "raw"} frames from '
            f'{mount.height:.2f} m up: range_max is {view.range_max:.2f} m and the blind distance '
            f'{view.blind:.2f} m'
        )
        return self._surveyor

    def _publish_label_info(self) -> None:
        from vision_msgs.msg import LabelInfo, VisionClass

        publisher = self._node.create_publisher(LabelInfo, '~/label_info', LATCHED)
        classes = [VisionClass(class_id=value, class_name=name) for value, name in enumerate(NAMES)]
        publisher.publish(LabelInfo(class_map=classes))
        self._publishers.append(publisher)
