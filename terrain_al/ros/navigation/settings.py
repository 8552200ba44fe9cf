"""The settings of the scan and the grid. This module does not import ROS."""

import dataclasses
import functools
from typing import TYPE_CHECKING

from terrain_al.errors import InputError
from terrain_al.geometry.robot import Robot
from terrain_al.settings import Settings, setting

if TYPE_CHECKING:
    from terrain_al.geometry.mount import Mount

MOUNT_PARTS = ('height', 'pitch', 'roll', 'yaw', 'x', 'y')


@dataclasses.dataclass(frozen=True)
class NavigationSettings(Settings):
    """Where the camera is, and how far to trust it."""

    base_frame: str = setting('base_link', 'The level frame of the scan and the grid')
    ground_z: float = setting(0.0, 'The z of the ground in base_frame (m)', -10.0, 10.0)
    range_max: float = setting(
        0.0, "How far the scan reaches (m); if 0, about 7 times the camera's height", 0.0, 100.0
    )
    robot_radius: float = Robot.like('radius')
    robot_height: float = Robot.like('height')
    robot_step: float = Robot.like('step')
    robot_slope: float = Robot.like('slope')
    robot_grass: float = Robot.like('grass')
    robot_drop_range: float = Robot.like('drop_range')
    camera_height: float = setting(
        0.0,
        'Height of the lens above the ground (m); if 0, the mount comes from TF or depth',
        0.0,
        10.0,
    )
    camera_pitch: float = setting(0.0, 'Tilt of the camera (rad); down is positive', -1.6, 1.6)
    camera_roll: float = setting(0.0, 'Roll (rad); its right side down is positive', -3.2, 3.2)
    camera_yaw: float = setting(0.0, 'Heading in base_frame (rad); left is positive', -3.2, 3.2)
    camera_x: float = setting(0.0, "Distance ahead of base_frame's origin (m)", -10.0, 10.0)
    camera_y: float = setting(0.0, "Distance to the left of base_frame's origin (m)", -10.0, 10.0)
    camera_image: str = setting(
        'auto',
        'Whether the frames are raw or rectified; auto looks for "rect" in the name of the topic',
        choices=('auto', 'raw', 'rectified'),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.base_frame or self.base_frame.startswith('/'):
            raise InputError(
                f'base_frame must be a TF frame with no first /, not {self.base_frame!r}'
            )
        if not self.camera_height and (self.camera_pitch or self.camera_roll):
            raise InputError(
                'the mount lacks camera.height: set it, or leave the mount to TF or depth'
            )

    @functools.cached_property
    def mount(self) -> 'Mount':
        """The mount that the parameters give. Its height is 0 if they leave it to TF."""
        from terrain_al.geometry.mount import Mount  # NumPy would slow down --help.

        return Mount(**dict(zip(MOUNT_PARTS, self._mount_parts(), strict=True)))

    @functools.cached_property
    def robot(self) -> Robot:
        """The robot that the parameters describe."""
        return Robot(**{name: getattr(self, f'robot_{name}') for name in Robot.declared()})

    def _mount_parts(self) -> list[float]:
        return [getattr(self, f'camera_{part}') for part in MOUNT_PARTS]
