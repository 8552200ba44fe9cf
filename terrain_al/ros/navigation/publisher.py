"""What a planner reads: `~/scan`, `~/grid` and `~/label_info`.

Silence is the safe state: whatever is missing, nothing is published, and Nav2 stops the robot.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.classes import NAMES
from terrain_al.errors import InputError
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.reach import Reach
from terrain_al.geometry.scan import Scanner, View
from terrain_al.model.base import Model, Segmentation
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation.calibration import LATCHED, Calibration
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.ros.navigation.waiting import WaitingMasks

if TYPE_CHECKING:
    from terrain_al.ros.navigation.tf import MountListener

_QOS = QoSProfile(depth=5)


class Navigation:
    """Projects each mask onto the ground, or knows why it cannot."""

    def __init__(
        self, node: Node, settings: NavigationSettings, *, info_topic: str, body: str
    ) -> None:
        self._node, self._settings, self._body = node, settings, body
        self._calibration = Calibration(node, info_topic, settings.camera_image)
        self._scans = node.create_publisher(LaserScan, '~/scan', _QOS)
        self._grids = node.create_publisher(OccupancyGrid, '~/grid', _QOS)
        self._publishers = [self._scans, self._grids]
        if find_spec('vision_msgs'):
            self._publish_label_info()
        self._fixed = settings.mount
        self._tf: MountListener | None = None
        if not self._fixed.height and find_spec('tf2_ros'):
            from terrain_al.ros.navigation import tf

            self._tf = tf.MountListener(node, settings.base_frame, settings.ground_z)
        self._waiting = WaitingMasks(node, self._send, patient=self._tf is not None)
        self._scanner: Scanner | None = None
        self._reach: Reach | None = None

    @property
    def error(self) -> Exception | None:
        """Why there is no scan: an InputError for what is missing, or any other for a fault."""
        return self._waiting.error

    def publish(self, header: Header, segmentation: Segmentation, model: Model) -> None:
        """Publish a frame's scan and grid, now or as soon as TF reaches its stamp."""
        try:
            self._prepare(header, segmentation.mask.shape, model)
        except Exception as error:
            self._waiting.abandon(error)
        else:
            self._waiting.add(header, segmentation.mask)

    def destroy(self) -> None:
        self._waiting.destroy()
        self._calibration.destroy()
        if self._tf:
            self._tf.destroy()
        for publisher in self._publishers:
            self._node.destroy_publisher(publisher)

    def _prepare(self, header: Header, shape: tuple[int, ...], model: Model) -> None:
        """Have the scanner ready, or raise an InputError that names all that is missing."""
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
        if self._scanner is None or self._scanner.lens != lens:
            self._scanner = Scanner(lens, self._body)

    def _mount(self, header: Header) -> Mount:
        if self._tf:
            return self._tf.mount(header)
        if not self._fixed.height:
            raise InputError('no mount: set camera.height and camera.pitch, or install tf2_ros')
        return self._fixed

    def _lacking_mount(self, header: Header) -> list[str]:
        try:
            self._mount(Header(frame_id=header.frame_id))  # The latest: TF may be a little behind.
        except InputError as error:
            return [str(error)]
        return []

    def _send(self, image: Header, mask: np.ndarray) -> None:
        assert self._scanner
        mount, settings = self._mount(image), self._settings
        if not (self._reach and self._reach.serves(self._scanner, mount)):
            self._reach = Reach(self._scanner, mount, settings.range_max)
            self._announce(self._reach.view, mount)
        # Nav2 would take a scan with a zero stamp for a stale one.
        stamp = image.stamp if stamp_ns(image) else self._node.get_clock().now().to_msg()
        header = Header(stamp=stamp, frame_id=settings.base_frame)
        scan = self._scanner.scan(mask, mount, self._reach.range_max)
        self._scans.publish(to_laser_scan(scan, header))
        if self._grids.get_subscription_count():
            self._grids.publish(to_occupancy(self._reach.grid, scan, header, settings.ground_z))

    def _announce(self, view: View, mount: Mount) -> None:
        self._node.get_logger().info(
            f'Scanning {"rectified" if self._calibration.rectified else "raw"} frames from '
            f'{mount.height:.2f} m up: range_max is {view.range_max:.2f} m and the blind distance '
            f"{view.blind:.2f} m, which Nav2's raytrace_min_range and stop zone must exceed"
        )

    def _publish_label_info(self) -> None:
        from vision_msgs.msg import LabelInfo, VisionClass

        publisher = self._node.create_publisher(LabelInfo, '~/label_info', LATCHED)
        classes = [VisionClass(class_id=value, class_name=name) for value, name in enumerate(NAMES)]
        publisher.publish(LabelInfo(class_map=classes))
        self._publishers.append(publisher)
