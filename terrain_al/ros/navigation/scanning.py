"""One camera's way into the map: all that its masks need before they can be scanned."""

from typing import NamedTuple

import numpy as np
from rclpy.node import Node
from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.relief import Relief
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.model.base import Model
from terrain_al.ros.messages import stamp_ns
from terrain_al.ros.navigation.calibration import Calibration
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.navigation.waiting import Waiting

_BOUNCE = 0.2  # A smaller change of height, as a share of it, keeps the map and its range.


class _Seen(NamedTuple):
    header: Header
    looks: np.ndarray
    pose: Pose | None
    relief: Relief | None


class Scanning:
    """Adds each mask to the map and has its scan published, or knows why it cannot."""

    def __init__(self, node: Node, navigation: Navigation, calibration: Calibration) -> None:
        self._node, self._navigation, self._calibration = node, navigation, calibration
        self._waiting: Waiting[_Seen] = Waiting(node, self._send, patient=navigation.mounts.has_tf)
        self._optics: tuple[Lens, str] | None = None  # The lens, and the body that it sees.
        self._surveyor: Surveyor | None = None
        self._made_for = navigation.settings, 0.0  # And the camera's height.
        self.abandon, self.destroy = self._waiting.abandon, self._waiting.destroy

    @property
    def error(self) -> Exception | None:
        """Why there is no scan: an InputError for what is missing, or any other for a fault."""
        return self._waiting.error

    def add(self, header: Header, frame: Frame, looks: np.ndarray, model: Model) -> None:
        """Scan a frame's mask by appearance, now or as soon as TF reaches its stamp."""
        try:
            self._prepare(header, frame, model)
        except Exception as error:
            self.abandon(error)
        else:
            self._waiting.add(_Seen(header, looks, frame.pose, frame.relief))

    def _prepare(self, header: Header, frame: Frame, model: Model) -> None:
        """Have the optics ready, or raise an InputError that names all that is missing."""
        lacking = []
        if not model.drivable:
            lacking.append('the paper preset is for comparison only: set preset to default')
        elif not model.ready:
            lacking.append('no model: teach both ground and an obstacle')
        try:
            lens = frame.lens or self._calibration.lens(frame.bgr.shape[1::-1])
        except InputError as error:
            lacking.append(str(error))
        if lacking:
            raise InputError(
                '; '.join(lacking + ([] if frame.mount else self._lacking_mount(header)))
            )
        if self._optics != (lens, model.body):
            self._optics, self._surveyor = (lens, model.body), None
            self._waiting.clear()

    def _lacking_mount(self, header: Header) -> list[str]:
        try:
            # The latest: TF may be behind.
            self._navigation.mounts.camera(Header(frame_id=header.frame_id))
        except InputError as error:
            return [str(error)]
        return []

    def _send(self, seen: _Seen) -> None:
        navigation, (image, looks, pose, relief) = self._navigation, seen
        mount = relief.mount if relief else navigation.mounts.camera(image)
        surveyor = self._surveyor_for(mount)
        # Nav2 would take a scan with a zero stamp for a stale one.
        stamp = image.stamp if stamp_ns(image) else self._node.get_clock().now().to_msg()
        header = Header(stamp=stamp, frame_id=navigation.settings.base_frame)
        seconds = stamp_ns(header) / 1e9
        orientation = navigation.motion.orientation(seconds, navigation.mounts.imu)
        scan = surveyor.scan(looks, mount, seconds, pose, orientation, relief)
        navigation.publish(header, surveyor.map, scan)
        if relief and not scan.blocked:
            navigation.publish_cloud(
                header, lambda: relief.cloud(looks, scan.ranges, scan.range_max)
            )

    def _surveyor_for(self, mount: Mount) -> Surveyor:
        settings, (made_for, height) = self._navigation.settings, self._made_for
        if (
            self._surveyor
            and made_for is settings
            and abs(mount.height - height) <= _BOUNCE * height
        ):
            return self._surveyor
        assert self._optics
        lens, body = self._optics
        self._surveyor = Surveyor(
            lens, mount, body=body, range_max=settings.range_max, radius=settings.robot_radius
        )
        self._made_for, view = (settings, mount.height), self._surveyor.view
        self._node.get_logger().info(
            f'Scanning {"rectified" if self._calibration.rectified else "raw"} frames from '
            f'{mount.height:.2f} m up: range_max is {view.range_max:.2f} m and the blind distance '
            f'{view.blind:.2f} m'
        )
        return self._surveyor
