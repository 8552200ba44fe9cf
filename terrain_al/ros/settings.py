"""The settings of the robot's node itself. This module does not import ROS."""

import dataclasses

from terrain_al.console.settings import ConsoleSettings
from terrain_al.geometry.robot import Robot
from terrain_al.ros.navigation.settings import MOUNT_PARTS, NavigationSettings
from terrain_al.session.config import PRESETS, Config
from terrain_al.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class NodeSettings(Settings):
    """What `terrain_node` reads besides the learner's, the scan's and the console's settings."""

    preset: str = setting(
        'default', 'The recipe, which also sets kernel, lambda1, lambda2 and svm_c', choices=PRESETS
    )
    session: str = setting(
        '', 'The file that keeps the labels; if empty, one per namespace under the ROS home'
    )
    autostart: bool = setting(True, 'Configure and activate without a lifecycle manager')
    image_transport: str = setting(
        'raw', 'Read the image topic, or its /compressed topic', choices=('raw', 'compressed')
    )
    use_depth: str = setting(
        'auto',
        'Use depth or points once they come, wait for them from the start, or ignore them',
        choices=('auto', 'always', 'never'),
    )
    self_teach: bool = setting(False, 'The robot labels for itself, from depth and where it drove')
    frame_timeout: float = setting(
        2.0, 'Seconds without a frame before the camera is reported silent', 0.1, 600.0
    )
    teach_memory: int = setting(
        40, 'Megabytes of recent frames kept for the teach topics to point into', 1, 4096
    )


NODE_SETTINGS = (NodeSettings, Config, NavigationSettings, ConsoleSettings)
# The fields that `ros2 param set` may change while the node runs.
LIVE = (
    'body',
    'ground_z',
    'range_max',
    *(f'robot_{name}' for name in Robot.declared()),
    *(f'camera_{part}' for part in MOUNT_PARTS),
)
