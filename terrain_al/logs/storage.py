"""A bag's files, through `rosbags`: its topics, and its messages in the order of recording."""

import errno
import functools
import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from terrain_al.errors import InputError
from terrain_al.images.memory import rule_out_memory
from terrain_al.logs.files import blamed_on, plain_alias
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.unpacking import needs_unpacking, unpack, unpacked_message

try:
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore
except ModuleNotFoundError:
    raise InputError('bags need the rosbags library: pip install rosbags') from None

_REPAIRS = {
    '.bag': '`rosbag reindex`',
    '.mcap': '`mcap recover`',
    '.db3': "sqlite3's `.recover`",
    '.zstd': "`zstd -d`, then `mcap recover` or sqlite3's `.recover`",
}
_FOLDER_REPAIR = "`ros2 bag reindex`, after `mcap recover` or sqlite3's `.recover` if need be"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Topic(NamedTuple):
    """A topic's name, and the type of its messages."""

    name: str
    kind: str


class Record(NamedTuple):
    """One message as it was recorded."""

    topic: Topic
    time_ns: int  # By the recorder's clock.
    data: bytes
    ros1: bool

    def seconds(self) -> float:
        """Return the stamp in its header, or the time of recording if it has none."""
        with suppress(InputError):
            return (stamp_ns(self.message().header) or self.time_ns) / 1e9
        return self.time_ns / 1e9

    def message(self) -> Any:
        """Return the message, or raise an InputError."""
        types = typestore(ros1=self.ros1)
        try:
            if not self.ros1:
                return types.deserialize_cdr(self.data, self.topic.kind)
            # Like ROS 1 itself, ignore what follows the known fields: the RealSense SDK adds one.
            layout = types.get_msgdef(self.topic.kind)
            return layout.deserialize_ros1(self.data, 0, layout.cls, types)[0]
        except Exception as error:  # Its kind depends on the field, and on the version of rosbags.
            rule_out_memory(error)
            raise InputError(
                f'the message is not a valid {self.topic.kind}: copy or record the bag again'
            ) from None


class Storage:
    """One recording, which may be split into `parts`."""

    def __init__(self, parts: list[Path]) -> None:
        self._parts = [(part, self._readable(part)) for part in parts]
        self.counts: Counter[Topic] = Counter()  # Of the topics that have messages.
        self.duration_ns = 0
        for part in self._parts:
            with _opened(*part) as bag:
                self.duration_ns += bag.duration
                for connection in bag.connections:
                    if connection.msgcount:
                        self.counts[_topic(connection)] += connection.msgcount

    def topics(self, *kinds: str) -> list[Topic]:
        """Return the topics of those types, by name."""
        return sorted(topic for topic in self.counts if topic.kind in kinds)

    def records(self, topics: Collection[Topic]) -> Generator[Record, None, None]:
        """Yield the messages on those topics."""
        for part in self._parts if topics else ():
            with _opened(*part) as bag:
                ros1 = isinstance(bag, rosbag1.Reader)
                wanted = [each for each in bag.connections if _topic(each) in topics]
                for connection, time_ns, data in bag.messages(wanted) if wanted else ():
                    plain = data if ros1 else unpacked_message(data)
                    yield Record(_topic(connection), time_ns, plain, ros1)

    def _readable(self, part: Path) -> Path:
        """Return the part, or a copy of it that lasts as long as this object."""
        with _reading(part):
            if not needs_unpacking(part):
                return part
            folder = tempfile.mkdtemp(prefix='terrain_al-')
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            return unpack(part, Path(folder))


@functools.cache
def typestore(*, ros1: bool) -> Any:
    """Return the standard message types.

    Those that we use are the same in every release, so a bag's own definitions, which Humble
    leaves out and which may include types that do not parse, are not needed.
    """
    types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if ros1:
        fields = 'geometry_msgs/TransformStamped[] transforms'
        for name in 'tf2_msgs/msg/TFMessage', 'tf/msg/tfMessage':
            types.register(get_types_from_msg(fields, name))
    return types


def _topic(connection: Any) -> Topic:
    return Topic(connection.topic, connection.msgtype)


@contextmanager
def _opened(part: Path, readable: Path) -> Iterator[Any]:
    with (
        plain_alias(readable) as alias,
        _reading(part, alias),
        (rosbag1 if alias.suffix == '.bag' else rosbag2).Reader(alias) as bag,
    ):
        yield bag


@contextmanager
def _reading(part: Path, alias: Path | None = None) -> Iterator[None]:
    with blamed_on(part):
        try:
            yield
        except Exception as error:  # Damage surfaces as errors of rosbags, SQLite, lz4 or zstd.
            if isinstance(error, InputError | PermissionError):
                raise
            rule_out_memory(error)
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                raise InputError(
                    f'{tempfile.gettempdir()} has no room to unpack the bag: '
                    'set TMPDIR to a folder that has'
                ) from None
            detail = ' '.join(str(error).replace(str(alias or part), part.name).split())
            detail = detail or type(error).__name__
            raise InputError(
                f'the bag is truncated or damaged ({detail:.120}): copy it again, or repair it '
                f'with {_REPAIRS.get(part.suffix.lower(), _FOLDER_REPAIR)}'
            ) from None
