"""ROS 1 and ROS 2 bags, through `rosbags`."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.frame import Origin
from terrain_al.images.decoding import decode_compressed, decode_image
from terrain_al.images.masks import checked_mask
from terrain_al.logs.files import blamed_on, plain_alias
from terrain_al.logs.log import Log, LogFrame

try:
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore
except ModuleNotFoundError:
    raise InputError('bags need the rosbags library: pip install rosbags') from None

IMAGE, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
TRUTH_SUFFIX = '/true_mask'  # Added to an image topic's name. A mask precedes its image.
_MOST_BAD_IN_A_ROW = 30
_REPAIRS = {
    '.bag': '`rosbag reindex`',
    '.mcap': '`mcap recover`',
    '.db3': "sqlite3's `.recover`",
}
_FOLDER_REPAIR = "`ros2 bag reindex`, after `mcap recover` or sqlite3's `.recover` if need be"


class BagLog(Log):
    """One image topic of a bag, which may be split into `parts`. Frames are named by number."""

    def __init__(
        self, path: Path, parts: list[Path], topic: str | None = None, *, masks: bool = True
    ) -> None:
        self.name = path.resolve().name if path.is_dir() else path.stem
        self._path, self._parts = path, parts
        counts: Counter[str] = Counter()
        duration_ns = 0
        for part in parts:
            with _opened(part) as bag:
                duration_ns += bag.duration
                for connection in bag.connections:
                    if connection.msgtype in (IMAGE, COMPRESSED) and connection.msgcount:
                        counts[connection.topic] += connection.msgcount
        with blamed_on(path):
            self.topic = _choose_topic(sorted(counts), topic)
        self._length = counts[self.topic]
        self.labelled = masks and self.topic + TRUTH_SUFFIX in counts
        if self._length > 1 and duration_ns > 1000 * self._length:
            self.rate = round((self._length - 1) * 1e9 / duration_ns, 3)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[LogFrame]:
        # A bad frame cannot be taken out of a bag as a file can from a folder, so it is passed
        # over, as the node would. The warning waits, in case the whole topic turns out bad.
        faults: list[str] = []
        any_good = False
        for index, (msg, mask) in enumerate(self._pairs()):
            source = f'{self._path}, frame {index} of {self.topic}'
            try:
                bgr = decode_image(msg) if msg.__msgtype__ == IMAGE else decode_compressed(msg)
            except InputError as error:
                faults.append(f'{source}: {error}')
                if len(faults) > _MOST_BAD_IN_A_ROW:
                    raise InputError(faults[0]) from None
                continue
            _warn_of(faults)
            any_good = True
            with blamed_on(source):
                truth = None if mask is None else checked_mask(_one_channel(mask), bgr)
            stamp = msg.header.stamp
            origin = Origin(stamp_ns=stamp.sec * 10**9 + stamp.nanosec)
            yield LogFrame(bgr, truth, f'{index:06}', origin=origin)
        if not any_good:
            raise InputError(faults[0] if faults else f'{self._path} has lost its messages')
        _warn_of(faults)

    def _pairs(self) -> Iterator[tuple[Any, Any]]:
        """Yield each image message with the mask message of the same stamp, or None."""
        topics = [self.topic, self.topic + TRUTH_SUFFIX] if self.labelled else [self.topic]
        mask = None
        for part in self._parts:
            for topic, msg in _messages(part, topics):
                if topic != self.topic:
                    mask = msg
                    continue
                yield msg, mask if mask and mask.header.stamp == msg.header.stamp else None
                mask = None


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with blamed_on(path), plain_alias(path) as alias:
        try:
            with (rosbag1 if alias.suffix == '.bag' else rosbag2).Reader(alias) as bag:
                yield bag
        except PermissionError:
            raise
        except Exception as error:  # Damage surfaces as errors of rosbags, SQLite, lz4 or zstd.
            detail = ' '.join(str(error).replace(str(alias), path.name).split())
            raise InputError(
                f'the bag is truncated or damaged ({detail:.120}): copy it again, or repair it '
                f'with {_REPAIRS.get(alias.suffix, _FOLDER_REPAIR)}'
            ) from None


def _messages(path: Path, topics: list[str]) -> Iterator[tuple[str, Any]]:
    # The image messages are the same in every release, so the bag's own definitions, which
    # Humble leaves out and which may include types that do not parse, are not needed.
    with _opened(path) as bag:
        if isinstance(bag, rosbag1.Reader):
            deserialize = get_typestore(Stores.ROS1_NOETIC).deserialize_ros1
        else:
            deserialize = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr
        wanted = [
            connection
            for connection in bag.connections
            if connection.topic in topics and connection.msgtype in (IMAGE, COMPRESSED)
        ]
        for connection, _, data in bag.messages(wanted) if wanted else ():
            yield connection.topic, deserialize(data, connection.msgtype)


def _choose_topic(topics: list[str], wanted: str | None) -> str:
    cameras = [topic for topic in topics if not topic.endswith(TRUTH_SUFFIX)]
    if not cameras:
        raise InputError('the bag has no Image or CompressedImage messages: record the camera')
    listed = ', '.join(cameras)
    if wanted:
        for topic in cameras:
            if topic.strip('/') == wanted.strip('/'):
                return topic
        raise InputError(f'the bag has no image topic {wanted}: give --topic one of {listed}')
    if len(cameras) > 1:
        raise InputError(f'the bag has several image topics: give --topic one of {listed}')
    return cameras[0]


def _one_channel(mask: Any) -> np.ndarray:
    if getattr(mask, 'encoding', None) != 'mono8':
        raise InputError(f'its mask is not mono8: write {TRUTH_SUFFIX} as a mono8 Image')
    return decode_image(mask)[..., 0]


def _warn_of(faults: list[str]) -> None:
    if faults:
        logging.getLogger(__name__).warning('skipped %d from %s', len(faults), faults[0])
        faults.clear()
