"""Listing a log's files, and naming the one at fault."""

import re
import tempfile
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from terrain_al.errors import InputError, TerrainError
from terrain_al.images.memory import is_out_of_memory
from terrain_al.images.sizes import MAX_PIXELS

_MAX_BYTES = 10 * MAX_PIXELS  # More than four 16-bit channels take, uncompressed.


def key_of(path: Path) -> str:
    """Return the stem as it compares on any file system: macOS splits accents and ignores case."""
    return unicodedata.normalize('NFC', path.stem).casefold()


def list_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Return the visible files with one of the suffixes, `frame2` before `frame10`."""
    with blamed_on(folder):
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in suffixes and path.name[0] != '.' and not path.is_dir()
        ]
    keys = {path: key_of(path) for path in paths}
    # Names like 1712.25 and 1712.5 are seconds, whose fraction is no number of its own.
    if all(re.fullmatch(r'\d{9,}(\.\d+)?', key) for key in keys.values()):
        return sorted(paths, key=lambda path: (float(keys[path]), path.name))
    return sorted(paths, key=lambda path: (_natural(keys[path]), path.name))


def by_stem(paths: list[Path]) -> dict[str, Path]:
    """Return the paths by `key_of`, in order, refusing two that would be the same frame."""
    found: dict[str, Path] = {}
    for path in paths:
        first = found.setdefault(key_of(path), path)
        if first is not path:
            raise InputError(f'{first} and {path.name} name the same frame: rename or remove one')
    return found


def read_image_file(path: Path) -> bytes:
    """Return a file's bytes, unless they are more than any frame's."""
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f'the file is over {_MAX_BYTES // 10**6} MB: scale the image down')
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text."""
    try:
        return path.read_text(encoding='utf-8-sig')
    except UnicodeError:
        raise InputError('it is not UTF-8 text: save it as UTF-8') from None


def subfolder(folder: Path, *names: str) -> Path | None:
    """Return the first folder with one of the names within `folder`, in either case."""
    spellings = (folder / each for name in names for each in (name, name.title(), name.upper()))
    return next((path for path in spellings if path.is_dir()), None)


@contextmanager
def blamed_on(source: object) -> Iterator[None]:
    """Put the name of a file or frame before what the block refuses or cannot read."""
    try:
        yield
    except InputError as error:
        raise InputError(f'{source}: {error}') from None
    except Exception as error:
        if is_out_of_memory(error):  # No InputError, since that would have a sound frame skipped.
            raise TerrainError(
                f'ran out of memory while reading {source}: close other programs, '
                'or use smaller frames'
            ) from None
        if isinstance(error, OSError):
            raise InputError(f'{source} cannot be read: {error.strerror or error}') from None
        raise


@contextmanager
def plain_alias(path: Path) -> Iterator[Path]:
    """Give a link to `path` with a name that any library takes literally.

    `rosbags` and FFmpeg read names as addresses, in which `#`, `?`, `%` and `:` have a meaning;
    `rosbags` knows only lower-case extensions, and OpenCV only UTF-8.
    """
    with tempfile.TemporaryDirectory() as folder:
        alias = Path(folder, 'log' if path.is_dir() else 'log' + path.suffix.lower())
        alias.symlink_to(path.absolute())
        yield alias


def _natural(text: str) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r'(\d+)', text))]
