"""The robot's size, and what it can drive over. This module does not import NumPy."""

import dataclasses

from terrain_al.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class Robot(Settings):
    """Metres and radians. All but the radius matter only with depth."""

    radius: float = setting(
        0.0, "The radius of a circle about base_frame's origin that the robot covers (m)", 0.0, 10.0
    )
    height: float = setting(
        1.5, 'With depth, what hangs higher than this does not block (m)', 0.05, 10.0
    )
    step: float = setting(0.05, 'With depth, the highest step that it can climb (m)', 0.01, 1.0)
    slope: float = setting(
        0.26, 'With depth, the steepest slope that it can climb (rad)', 0.02, 1.0
    )
    grass: float = setting(
        0.0,
        'With depth, it drives through what looks like ground and is at most this tall (m)',
        0.0,
        3.0,
    )
    drop_range: float = setting(
        3.2, 'With depth, ground that falls out of sight within this range is a drop (m)', 0.0, 8.0
    )
