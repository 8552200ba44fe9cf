"""What `terrain-al nav2` must be told, besides the mount."""

import dataclasses

from terrain_al.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class Nav2Settings(Settings):
    """The robot, its camera's view and timing, and the Nav2 that reads the file."""

    radius: float = setting(
        0.0, "The robot's radius (m). If 0, the file's robot_radius or footprint.", 0.0, 10.0
    )
    fov_width: float = setting(69.0, "The lens's horizontal field of view (degrees).", 10.0, 170.0)
    fov_height: float = setting(42.0, 'Its vertical field of view (degrees).', 10.0, 170.0)
    rate: float = setting(5.0, "The camera's lowest frame rate (Hz).", 1.0, 1000.0)
    delay: float = setting(0.2, "The longest time from a frame's stamp to its scan (s).", 0.0, 1.0)
    depth: bool = setting(False, 'The node has depth or points: add its cloud in a voxel layer.')
    costs: bool = setting(False, 'The node has kinds: plan by their costs.')
    node: str = setting('/terrain_al', "The node's full name.")
    distro: str = setting(
        'auto', 'The release; auto reads ROS_DISTRO.', choices=('auto', 'humble', 'jazzy', 'kilted')
    )
