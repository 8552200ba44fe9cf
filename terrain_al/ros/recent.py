"""The last few frames, for a click to point into."""

import collections

from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.ros.camera import FrameMessage
from terrain_al.ros.messages import stamp_ns

_MOST_FRAMES = 1000  # Tiny frames take more memory than their pixels.


class RecentFrames:
    """Frames as they arrived, within a number of bytes. Two are kept whatever their size."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0
        self._frames: collections.deque[FrameMessage] = collections.deque()

    def add(self, frame: FrameMessage) -> None:
        self._frames.append(frame)
        self._bytes += len(frame.data)
        while len(self._frames) > (2 if self._bytes > self._most_bytes else _MOST_FRAMES):
            self._bytes -= len(self._frames.popleft().data)

    def find(self, header: Header) -> FrameMessage:
        """Return the frame with this header's stamp, or raise an InputError."""
        stamp = stamp_ns(header)
        name = f'{header.stamp.sec}.{header.stamp.nanosec:09}'
        matches = [frame for frame in self._frames if stamp_ns(frame.header) == stamp]
        if not matches:
            raise InputError(
                f'none of the last {len(self._frames)} frames has the stamp {name}: '
                "send the image's own stamp, sooner, or raise teach_memory"
            )
        if any(frame.data != matches[0].data for frame in matches[1:]):
            raise InputError(
                f'several different frames have the stamp {name}: '
                'make the camera stamp its frames, or use the console'
            )
        return matches[0]
