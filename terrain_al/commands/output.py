"""What commands show and write: progress bars, and folders that are whole or absent."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from tqdm import tqdm

from terrain_al.errors import InputError, TerrainError

Item = TypeVar('Item')
_PARTIAL = '.terrain-al-partial'


def progress(items: Iterable[Item], doing: str, unit: str = 'frame') -> 'tqdm[Item]':
    """Return the items behind a progress bar, which shows on a terminal only."""
    return tqdm(items, desc=doing, unit=unit, disable=None, leave=False)


def write_image(path: Path, image: np.ndarray) -> None:
    """Write an image in the format of its suffix. Unlike `cv2.imwrite`, this raises on failure."""
    path.write_bytes(cv2.imencode(path.suffix, image)[1].data)


@contextlib.contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Give a hidden folder to write into, whose contents move to `out` if the block succeeds.

    `out` must be new or empty. Whatever ends the command early, it can be run again.
    """
    made = not out.exists()
    partial = out / _PARTIAL
    try:
        with _claimed(out):
            shutil.rmtree(partial, ignore_errors=True)  # Left by a command that was killed.
            partial.mkdir()
            try:
                yield partial
                for path in list(partial.iterdir()):
                    path.rename(out / path.name)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
                if made and not any(out.iterdir()):
                    out.rmdir()
    except TerrainError:
        raise
    except OSError as error:
        raise InputError(
            f'cannot write {out} ({error.strerror or error}): '
            'check the path, its permissions and free space'
        ) from None


@contextlib.contextmanager
def _claimed(out: Path) -> Iterator[None]:
    if out.exists() and not (out.is_dir() and all(name[0] == '.' for name in os.listdir(out))):
        raise InputError(f'{out} exists and is not an empty folder: name another, or remove it')
    out.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(out, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f'another command is writing {out}: name another folder') from None
        except OSError:
            pass  # NFS cannot lock a folder.
        yield
    finally:
        os.close(descriptor)
