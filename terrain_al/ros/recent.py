"""The last few frames, for a click to point into."""

import collections
from collections.abc import Sequence

from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.logs.messages import stamp_ns
from terrain_al.ros.camera import FrameMessage

_MOST_FRAMES = 1000  # Tiny frames take more memory than their pixels.


class RecentFrames:
    """Frames as they arrived, within a number of bytes. Two are kept whatever their size."""

    def __init__(self, most_bytes: int, camera: str = '') -> None:
        self._most_bytes, self.camera = most_bytes, camera
        self._bytes = 0
        self._frames: collections.deque[FrameMessage] = collections.deque()

    def add(self, frame: FrameMessage) -> None:
        self._frames.append(frame)
        self._bytes += len(frame.data)
        while len(self._frames) > (2 if self._bytes > self._most_bytes else _MOST_FRAMES):
            self._bytes -= len(self._frames.popleft().data)

    def has(self, header: Header) -> bool:
        """Tell whether a header's frame_id is this camera's name, or that of its frames."""
        return header.frame_id in (
            self.camera,
            *(f.header.frame_id for f in list(self._frames)[-1:]),
        )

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


def of_camera(cameras: Sequence[RecentFrames], header: Header) -> RecentFrames:
    """Return the frames of the camera that a click was on, or raise an InputError."""
    named = [each for each in cameras if len(cameras) == 1 or each.has(header)]
    if len(named) != 1:
        raise InputError(
            f"the frame_id {header.frame_id!r:.60} does not tell the camera: send the image's own "
            f'if no other has it, or one of {", ".join(each.camera for each in cameras)}'
        )
    return named[0]
