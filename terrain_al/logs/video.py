"""A video file, through OpenCV's FFmpeg."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2

from terrain_al.errors import InputError
from terrain_al.images.sizes import check_size
from terrain_al.logs.files import blamed_on, plain_alias
from terrain_al.logs.log import Log, LogFrame

SUFFIXES = ('.mp4', '.m4v', '.mov', '.avi', '.mkv', '.webm', '.mpg', '.mpeg', '.mts', '.h264')
_DAMAGED = 'the video is damaged, or its codec is not known: re-encode it with ffmpeg'


class VideoLog(Log):
    """A video's frames, named by their number."""

    def __init__(self, path: Path) -> None:
        self.name, self._path = path.stem, path
        with self._opened() as video:
            width, height = (
                video.get(cv2.CAP_PROP_FRAME_WIDTH),
                video.get(cv2.CAP_PROP_FRAME_HEIGHT),
            )
            check_size(int(width), int(height))
            rate = video.get(cv2.CAP_PROP_FPS)
            self.rate = rate if rate > 0 else None
            self._length = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
            if not video.grab():
                raise InputError(_DAMAGED)
            if self._length <= 0:  # A bare stream has no index.
                self._length = 1 + sum(iter(video.grab, False))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[LogFrame]:
        with self._opened() as video:
            for index in count():
                found, bgr = video.read()
                if not found:
                    break
                yield LogFrame(bgr, name=f'{index:06}')
        # No error, and some slack: many containers only estimate their length.
        if index < 0.98 * self._length - 1:
            logging.getLogger(__name__).warning(
                '%s ends after %d of its %d frames: it may be truncated',
                *(self._path, index, self._length),
            )

    @contextmanager
    def _opened(self) -> Iterator[cv2.VideoCapture]:
        os.environ.setdefault('OPENCV_FFMPEG_LOGLEVEL', '-8')  # Quiet: faults are named here.
        with blamed_on(self._path), plain_alias(self._path) as alias:
            alias.open('rb').close()  # OpenCV would not say why it cannot.
            video = cv2.VideoCapture(str(alias), cv2.CAP_FFMPEG)
            try:
                if not video.isOpened():
                    raise InputError(_DAMAGED)
                yield video
            finally:
                video.release()
