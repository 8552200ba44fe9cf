"""Frames to a rosbag2."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.logs import bags
from terrain_al.logs.files import plain_alias
from terrain_al.logs.log import LogFrame

TOPIC = '/camera/image_raw'
FRAME_ID = 'camera'
_START_NS = 10**9  # For frames with no stamp. Zero means "the latest" to TF.


def write_bag(frames: Iterable[LogFrame], folder: Path, rate: float) -> int:
    """Write the frames, losslessly and `rate` a second, into an empty folder; return how many.

    The bag is sqlite3 with metadata of version 8: Humble has no mcap plugin by default, and
    cannot parse the QoS lists of version 9.
    """
    types = bags.get_typestore(bags.Stores.ROS2_HUMBLE)
    header_type, time_type = (
        types.types[name] for name in ('std_msgs/msg/Header', 'builtin_interfaces/msg/Time')
    )
    connections: dict[str, Any] = {}

    def write(topic: str, pixels: np.ndarray, encoding: str, stamp_ns: int, time_ns: int) -> None:
        if topic not in connections:
            connections[topic] = bag.add_connection(topic, bags.IMAGE, typestore=types)
        header = header_type(time_type(*divmod(stamp_ns, 10**9)), FRAME_ID)
        height, width = pixels.shape[:2]
        step = pixels.size // height
        image = types.types[bags.IMAGE](header, height, width, encoding, 0, step, pixels.ravel())
        bag.write(connections[topic], time_ns, types.serialize_cdr(image, bags.IMAGE))

    count, start_ns = 0, _START_NS
    try:
        # The writer insists on making the folder itself.
        with (
            plain_alias(folder) as alias,
            bags.rosbag2.Writer(alias / 'frames', version=8) as bag,
        ):
            for count, frame in enumerate(frames, 1):
                if count == 1:
                    start_ns = frame.stamp_ns or _START_NS
                time_ns = start_ns + round((count - 1) * 1e9 / rate)
                stamp_ns = time_ns if frame.stamp_ns is None else frame.stamp_ns
                if frame.truth is not None:
                    write(TOPIC + bags.TRUTH_SUFFIX, frame.truth, 'mono8', stamp_ns, time_ns - 1)
                write(TOPIC, frame.bgr, 'bgr8', stamp_ns, time_ns)
    except sqlite3.Error as error:
        raise OSError(str(error)) from error
    for path in (folder / 'frames').iterdir():
        path.rename(folder / path.name)
    (folder / 'frames').rmdir()
    return count
