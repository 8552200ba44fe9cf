"""Where the camera and the IMU are on the robot: by the parameters, or else by TF."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.geometry.mount import Mount
from terrain_al.ros.navigation.settings import NavigationSettings

if TYPE_CHECKING:
    from terrain_al.ros.navigation.tf import Links

_LOWEST = 0.02  # Metres.
_ALIGNED = Rotation.identity()


class Mounts:
    """Listens to TF only from the first time that it is needed."""

    def __init__(self, node: Node, settings: NavigationSettings) -> None:
        self._node, self.settings = node, settings
        self._links: Links | None = None
        self.has_tf = bool(find_spec('tf2_ros'))

    def expect(self, settings: NavigationSettings) -> None:
        """Start listening now if a camera with these settings will need TF."""
        if self.has_tf and not settings.camera_height:
            self._tf()

    def camera(self, header: Header, settings: NavigationSettings, name: str) -> Mount:
        """Return a camera's mount at an image's stamp without waiting, or raise an InputError."""
        name = name or 'camera'
        if settings.camera_height:
            return settings.mount
        if settings.mount != Mount(0.0):
            raise InputError(f'no mount: it lacks {name}.height, so set that, or give depth')
        if not self.has_tf:
            raise InputError(f'no mount: set {name}.height and {name}.pitch, or install tf2_ros')
        try:
            transform, _ = self._tf().find(header)
        except InputError as error:
            raise InputError(
                f'no mount: publish TF from {settings.base_frame} to {header.frame_id!r}, '
                f'or set {name}.height and {name}.pitch ({error})'
            ) from error
        mount = Mount.from_transform(transform, settings.ground_z)
        if not mount.height >= _LOWEST:
            raise InputError(
                f'no mount: TF puts the camera {mount.height:.2f} m above the ground: '
                f'set ground_z to the z of the ground in {settings.base_frame}'
            )
        return mount

    def imu(self, frame: str) -> Rotation | None:
        """Return the turn of an IMU's frame in the base frame: none, unless TF knows better.

        The result is None if it changes. The base frame is then kept level, and needs no IMU.
        """
        if not self.has_tf or frame.lstrip('/') in ('', self.settings.base_frame):
            return _ALIGNED
        try:
            transform, moves = self._tf().find(Header(frame_id=frame))
        except InputError:
            return _ALIGNED
        turn = transform.rotation
        return None if moves else Rotation.from_quat([turn.x, turn.y, turn.z, turn.w])

    def in_base(self, points: np.ndarray, frame: str) -> np.ndarray:
        """Return a cloud's (n, 3) points over the ground under the base frame, or raise."""
        settings = self.settings
        if frame.lstrip('/') != settings.base_frame:
            try:
                if not self.has_tf:
                    raise InputError('tf2_ros is not installed')
                transform, _ = self._tf().find(Header(frame_id=frame))
            except InputError as error:
                raise InputError(
                    f'the points cannot be placed: publish TF from {settings.base_frame} to '
                    f'{frame!r} ({error})'
                ) from error
            points = Mount.from_transform(transform).placed(points)
        return points - np.array([0, 0, settings.ground_z], np.float32)

    def destroy(self) -> None:
        if self._links:
            self._links.unregister()

    def _tf(self) -> 'Links':
        if self._links is None:
            from terrain_al.ros.navigation import tf

            self._links = tf.Links(self._node, self.settings.base_frame)
        return self._links
