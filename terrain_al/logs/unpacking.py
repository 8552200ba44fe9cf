"""Readable copies of the ROS 2 bag files that cannot be read where they lie."""

import shutil
import sqlite3
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from terrain_al.errors import InputError

PACKED = '.zstd'  # Added to a file's name by the recorder's compression of whole files.
_ZSTD_MAGIC = b'\x28\xb5\x2f\xfd'  # No serialised message starts so.


def journals_of(path: Path) -> list[Path]:
    """Return what SQLite left beside a database when its recorder was killed."""
    names = (Path(f'{path.resolve()}{end}') for end in ('-wal', '-journal'))
    return [name for name in names if name.is_file() and name.stat().st_size]


def needs_unpacking(path: Path) -> bool:
    """Tell whether a file is compressed, or has its last messages in a journal."""
    return path.is_file() and (path.suffix.lower() == PACKED or bool(journals_of(path)))


def unpack(path: Path, folder: Path) -> Path:
    """Write a plain and whole copy of the file into `folder`, and return its path."""
    if path.suffix.lower() == PACKED:
        with _zstd().open(path) as packed, (folder / path.stem).open('wb') as plain:
            shutil.copyfileobj(packed, plain)
        return folder / path.stem
    copy = folder / 'log.db3'
    shutil.copyfile(path, copy)
    for journal in journals_of(path):
        shutil.copyfile(journal, f'{copy}-{journal.name.rpartition("-")[2]}')
    with closing(sqlite3.connect(copy)) as database:
        database.execute('PRAGMA journal_mode = DELETE')  # This merges the journal.
    return copy


def unpacked_message(data: bytes) -> bytes:
    """Undo the recorder's compression of single messages, which only metadata.yaml declares."""
    return _zstd().decompress(data) if data[:4] == _ZSTD_MAGIC else data


def _zstd() -> Any:
    try:
        return import_module(
            'compression.zstd' if sys.version_info >= (3, 14) else 'backports.zstd'
        )
    except ModuleNotFoundError:  # rosbags brings it, except in its older releases.
        raise InputError('the bag is compressed: pip install backports.zstd') from None
