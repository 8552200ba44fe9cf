"""The settings of the replay and of the scripted operator. This module does not import ROS."""

import dataclasses

from terrain_al.settings import Settings, setting

REPLAY_NAMESPACE = 'replay'


@dataclasses.dataclass(frozen=True)
class ReplaySettings(Settings):
    """What `replay_node` reads."""

    log: str = setting(
        '', 'A LAGR folder, image folder, video or bag; if empty, the rendered world'
    )
    topic: str = setting('', 'The image topic, for a bag that has several')
    depth: str = setting(
        '', "A bag's depth or cloud topic, or none; if empty, any registered depth"
    )
    rough: bool = setting(False, 'Give the rendered world depth, a hill, and things to trip over')
    classes: str = setting(
        '', "The meaning of a labelling tool's classes, as in grass=ground,tree=obstacle"
    )
    rate: float = setting(
        0.0, "Frames per second; if 0, the log's own rate or else 10", 0.0, 1000.0
    )
    loop: bool = setting(True, 'Start again after the last frame')


@dataclasses.dataclass(frozen=True)
class OperatorSettings(Settings):
    """What `operator_node` reads."""

    labels: int = setting(50, 'Questions to answer', 0, 100_000)
    frames: int = setting(
        40, 'Frames to watch before the first answer, and to score after the last', 1, 100_000
    )
    pause: float = setting(0.2, 'Seconds between answers', 0.01, 60.0)
    picture: str = setting('', 'A new file for a picture of the result; if empty, none is drawn')
