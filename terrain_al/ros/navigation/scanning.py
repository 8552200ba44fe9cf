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
from terrain_al.logs.messages import stamp_ns
from terrain_al.model.base import Model, Segmentation
from terrain_al.ros.navigation.calibration import Calibration
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.ros.navigation.waiting import Waiting


class _Seen(NamedTuple):
    header: Header
    looks: np.ndarray
    pose: Pose | None
    relief: Relief | None
    kinds: np.ndarray | None


class Scanning:
    """Adds each mask to the map and has its scan published, or knows why it cannot."""

    def __init__(
        self, node: Node, camera: str, navigation: Navigation, calibration: Calibration
    ) -> None:
        self._camera, self.settings = camera, navigation.settings
        self._node, self._navigation, self._calibration = node, navigation, calibration
        self._waiting: Waiting[_Seen] = Waiting(node, self._send, patient=navigation.mounts.has_tf)
        self._optics: tuple[Lens, str] | None = None  # The lens, and the body that it sees.
        self._surveyor: Surveyor | None = None
        self.last_mount: Mount | None = None
        self.abandon, self.destroy = self._waiting.abandon, self._waiting.destroy

    @property
    def error(self) -> Exception | None:
        """Why there is no scan: an InputError for what is missing, or any other for a fault."""
        return self._waiting.error

    def configure(self, settings: NavigationSettings) -> None:
        """Follow the camera's own settings, with a new map if they are new."""
        if settings != self.settings:
            self.last_mount = None
            self._navigation.restart()
        self.settings = settings
        self._navigation.mounts.expect(settings)

    def mount(self, header: Header) -> Mount:
        """Return the camera's mount at a stamp, or raise an InputError."""
        return self._navigation.mounts.camera(header, self.settings, self._camera)

    def add(
        self, header: Header, frame: Frame, looks: np.ndarray, result: Segmentation, model: Model
    ) -> None:
        """Scan a frame's mask by appearance, now or as soon as TF reaches its stamp."""
        try:
            self._prepare(header, frame, model)
        except Exception as error:
            self.abandon(error)
        else:
            kinds = result.kinds if self._navigation.wants_kinds else None
            self._waiting.add(_Seen(header, looks, frame.pose, frame.relief, kinds))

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
        if self._optics != (optics := (lens, model.body_in(frame))):
            if self._optics:
                self._navigation.restart()
            self._optics, self._surveyor = optics, None
            self._waiting.clear()

    def _lacking_mount(self, header: Header) -> list[str]:
        try:
            # The latest: TF may be behind.
            self.mount(Header(frame_id=header.frame_id))
        except InputError as error:
            return [str(error)]
        return []

    def _send(self, seen: _Seen) -> None:
        navigation, (image, looks, pose, relief, kinds) = self._navigation, seen
        mount = self.last_mount = relief.mount if relief else self.mount(image)
        surveyor = self._surveyor_for(mount)
        # Nav2 would take a scan with a zero stamp for a stale one.
        stamp = image.stamp if stamp_ns(image) else self._node.get_clock().now().to_msg()
        header = Header(stamp=stamp, frame_id=navigation.settings.base_frame)
        seconds = stamp_ns(header) / 1e9
        orientation = navigation.motion.orientation(seconds, navigation.mounts.imu)
        scan = surveyor.scan(looks, mount, seconds, pose, orientation, relief, kinds)
        navigation.publish(header, surveyor.map, scan)
        if relief and self._camera not in scan.unseeing:
            navigation.publish_cloud(
                header, lambda: relief.cloud(looks, scan.ranges, scan.range_max)
            )

    def _surveyor_for(self, mount: Mount) -> Surveyor:
        shared = self._navigation.map_for(self._camera, mount.height)
        if self._surveyor and self._surveyor.map is shared:
            return self._surveyor
        assert self._optics
        lens, body = self._optics
        self._surveyor = Surveyor(lens, mount, body=body, shared=shared, camera=self._camera)
        view, source = self._surveyor.view, f'{self._camera}, ' * bool(self._camera)
        self._node.get_logger().info(
            f'Scanning {"rectified" if self._calibration.rectified else "raw"} frames from '
            f'{source}{mount.height:.2f} m up: range_max is {view.range_max:.2f} m and the '
            f'blind distance {view.blind:.2f} m'
        )
        return self._surveyor
