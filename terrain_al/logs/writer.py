"""Frames to a rosbag2."""

import array
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.logs import storage
from terrain_al.logs.bags import TRUTH_SUFFIX
from terrain_al.logs.files import plain_alias
from terrain_al.logs.log import LogFrame
from terrain_al.logs.messages import make_companions, make_header, make_image
from terrain_al.logs.topics import info_topic_of

TOPIC = '/camera/image_raw'
_START_NS = 10**9  # For frames with no stamp. Zero means "the latest" to TF.
_LONGEST_PAUSE_NS = 60 * 10**9  # A longer step in the stamps is a clock being set.


def write_bag(frames: Iterable[LogFrame], folder: Path, rate: float, *, even: bool = True) -> int:
    """Write the frames, losslessly and `rate` a second, into an empty folder; return how many.

    Unless `even`, frames whose stamps rise are recorded at their stamps, so that they agree with
    the clock of a playback. The bag is sqlite3 with metadata of version 8: Humble has no mcap
    plugin by default, and cannot parse the QoS lists of version 9.
    """
    types = storage.typestore(ros1=False)
    connections: dict[str, Any] = {}

    def write(topic: str, message: Any, time_ns: int) -> None:
        if topic not in connections:
            connections[topic] = bag.add_connection(topic, message.__msgtype__, typestore=types)
        bag.write(connections[topic], time_ns, types.serialize_cdr(message, message.__msgtype__))

    count = 0
    try:
        # The writer insists on making the folder itself.
        with (
            plain_alias(folder) as alias,
            storage.rosbag2.Writer(alias / 'frames', version=8) as bag,
        ):
            for time_ns, frame in _timed(frames, round(1e9 / rate), even):
                stamp_ns = time_ns if frame.stamp_ns is None else frame.stamp_ns
                for name, message in make_companions(_make, frame, stamp_ns).items():
                    topic = info_topic_of(TOPIC) if name == 'camera_info' else f'/{name}'
                    write(topic, message, time_ns - 1)
                header = make_header(_make, stamp_ns)
                if frame.truth is not None:
                    write(TOPIC + TRUTH_SUFFIX, make_image(_make, frame.truth, header), time_ns - 1)
                write(TOPIC, make_image(_make, frame.bgr, header), time_ns)
                count += 1
    except sqlite3.Error as error:
        raise OSError(str(error)) from error
    for path in (folder / 'frames').iterdir():
        path.rename(folder / path.name)
    (folder / 'frames').rmdir()
    return count


def _timed(
    frames: Iterable[LogFrame], period_ns: int, even: bool
) -> Iterator[tuple[int, LogFrame]]:
    """Yield each frame with the time to record it at."""
    time_ns = None
    for frame in frames:
        if time_ns is None:
            time_ns = frame.stamp_ns or _START_NS
        else:
            step_ns = (frame.stamp_ns or 0) - time_ns
            time_ns += step_ns if not even and 1 < step_ns <= _LONGEST_PAUSE_NS else period_ns
        yield time_ns, frame


def _make(kind: str, **fields: Any) -> Any:
    for name, value in fields.items():
        numbers = isinstance(value, list) and isinstance(value[0], float)
        if numbers or isinstance(value, array.array):
            fields[name] = np.asarray(value)  # rosbags takes numbers only as NumPy's arrays.
    return storage.typestore(ros1=False).types[kind](**fields)
