"""What a planner reads: `~/scan`, `~/grid` and `~/label_info`.

Silence is the safe state: whatever is missing, nothing is published, and Nav2 stops the robot.
"""

import collections
import time
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation_info import LATCHED, Calibration
from terrain_al.ros.navigation_settings import NavigationSettings
from terrain_al.vision.camera import Mount
from terrain_al.vision.classes import NAMES
from terrain_al.vision.ground import (
    ANGLE_MIN,
    ANGLE_STEP,
    BEARINGS,
    Scan,
    Scanner,
    default_range_max,
)
from terrain_al.vision.ground_grid import Grid
from terrain_al.vision.model import Model, Segmentation

if TYPE_CHECKING:
    from terrain_al.ros.navigation_tf import MountListener

_QOS = QoSProfile(depth=5)
_TF_PATIENCE, _TF_RETRY = 0.3, 0.01  # Seconds. TF for an image often arrives just after it.
_MOST_WAITING = 20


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
            from terrain_al.ros import navigation_tf

            self._tf = navigation_tf.MountListener(node, settings.base_frame, settings.ground_z)
        self._waiting: collections.deque[tuple[float, Header, np.ndarray]] = collections.deque(
            maxlen=_MOST_WAITING
        )
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._retry = node.create_timer(_TF_RETRY, self._drain, clock=steady)
        self._retry.cancel()
        self._scanner: Scanner | None = None
        self._height = self._range_max = 0.0
        self._last_scan = -np.inf
        self._missing = 'no frame has been segmented yet'

    def publish(self, header: Header, segmentation: Segmentation, model: Model) -> None:
        """Publish a frame's scan and grid, now or as soon as TF reaches its stamp."""
        lacking = []
        if not model.drivable:
            lacking.append('the paper preset is for comparison only: set preset to default')
        elif not model.ready:
            lacking.append('no model: teach both ground and an obstacle')
        try:
            lens = self._calibration.lens(segmentation.mask.shape[::-1])
            if not lacking and (self._scanner is None or self._scanner.lens != lens):
                self._scanner, self._height = Scanner(lens, self._body), 0.0
        except InputError as error:
            lacking.append(str(error))
        if lacking:
            self._waiting.clear()
            self._missing = '; '.join(lacking + self._lacking_mount(header))
            return
        if self._waiting and self._waiting[-1][2].shape != segmentation.mask.shape:
            self._waiting.clear()
        self._waiting.append((time.monotonic(), header, segmentation.mask))
        self._drain()

    def missing(self) -> str:
        """Return why there is no scan, or ''."""
        return self._missing

    def destroy(self) -> None:
        self._node.destroy_timer(self._retry)
        self._calibration.destroy()
        if self._tf:
            self._tf.destroy()
        for publisher in self._publishers:
            self._node.destroy_publisher(publisher)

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

    def _drain(self) -> None:
        """Scan the newest waiting mask whose mount is known, and forget those before it."""
        now = time.monotonic()
        while self._waiting and now - self._waiting[0][0] > _TF_PATIENCE and self._tf:
            self._waiting.popleft()
        for index in reversed(range(len(self._waiting))):
            _, header, mask = self._waiting[index]
            try:
                self._send(header, mask, self._mount(header))
            except InputError as error:
                if now - self._last_scan > _TF_PATIENCE:
                    self._missing = str(error)
                continue
            self._missing, self._last_scan = '', now
            for _ in range(index + 1):
                self._waiting.popleft()
            break
        if not self._tf:
            self._waiting.clear()
        if self._waiting:
            self._retry.reset()
        else:
            self._retry.cancel()

    def _send(self, image: Header, mask: np.ndarray, mount: Mount) -> None:
        assert self._scanner
        if abs(mount.height - self._height) > 0.2 * self._height:  # Not for mere bouncing.
            self._settle(self._scanner, mount)
        # Nav2 would take a scan with a zero stamp for a stale one.
        stamp = image.stamp if stamp_ns(image) else self._node.get_clock().now().to_msg()
        header = Header(stamp=stamp, frame_id=self._settings.base_frame)
        scan = self._scanner.scan(mask, mount, self._range_max)
        self._scans.publish(to_laser_scan(scan, header))
        if self._grids.get_subscription_count():
            self._grids.publish(to_occupancy(self._grid, scan, header, self._settings.ground_z))

    def _settle(self, scanner: Scanner, mount: Mount) -> None:
        """Choose the range for a new lens or height, and log what Nav2 must be told."""
        range_max = self._settings.range_max or default_range_max(mount.height)
        view = scanner.view(mount, range_max)
        self._height, self._range_max, self._grid = mount.height, range_max, Grid(range_max)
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


def to_laser_scan(scan: Scan, header: Header) -> LaserScan:
    """Return a scan as a message. Its beams are all taken at the stamp."""
    message = LaserScan(
        header=header,
        angle_min=ANGLE_MIN,
        angle_max=float(BEARINGS[-1]),
        angle_increment=ANGLE_STEP,
        range_min=scan.range_min,
        range_max=scan.view.range_max,
    )
    message.ranges.frombytes(scan.ranges.tobytes())
    return message


def to_occupancy(grid: Grid, scan: Scan, header: Header, ground_z: float) -> OccupancyGrid:
    """Return a scan's grid as a message."""
    cells = grid.draw(scan)
    message = OccupancyGrid(header=header)
    info, corner = message.info, message.info.origin.position
    info.map_load_time, info.resolution = header.stamp, grid.resolution
    info.height, info.width = cells.shape
    corner.x, corner.y, corner.z = -grid.half, -grid.half, ground_z
    message.data.frombytes(cells.tobytes())
    return message
