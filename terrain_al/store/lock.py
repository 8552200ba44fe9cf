"""The one writer's hold on a session file."""

import fcntl
import os
import struct
from pathlib import Path

from terrain_al.errors import StoreError

# A lock on the first byte, which SQLite never locks. On NFS `flock` would cover SQLite's bytes too.
_FIRST_BYTE = struct.pack('hhqqq', fcntl.F_WRLCK, os.SEEK_SET, 0, 1, 0)
_HEADER = 100  # Bytes. They hold SQLite's count of commits, which is finer than the time.


def file_state(path: Path) -> tuple[int, ...]:
    """Return a file's identity, size and time of writing; nothing if it is gone."""
    try:
        now = os.stat(path)
    except FileNotFoundError:
        return ()
    return now.st_ino, now.st_size, now.st_mtime_ns


class Held(StoreError):
    """Another writer has the file."""


class Lock:
    """Keeps other writers off a file, making it if need be, until closed or this process dies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o644), 'r+b', 0)
        try:
            fcntl.fcntl(self._file, fcntl.F_OFD_SETLK, _FIRST_BYTE)
        except BlockingIOError:
            self.close()
            raise Held(
                f'{path} is held by another node or command: stop that one, or name another file'
            ) from None

    def state(self) -> tuple[object, ...]:
        """Return something that changes whenever the file is written, replaced or removed."""
        return file_state(self._path), os.pread(self._file.fileno(), _HEADER, 0)

    def close(self) -> None:
        """Let other writers have the file."""
        self._file.close()
