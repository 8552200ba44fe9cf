"""One way in to every kind of log."""

import os
from pathlib import Path

from terrain_al.errors import InputError
from terrain_al.logs import images, video
from terrain_al.logs.files import list_files, subfolder
from terrain_al.logs.log import Log
from terrain_al.settings import as_path

_BAG_SUFFIXES = ('.bag', '.mcap', '.db3')
_KINDS = 'a LAGR folder, a folder of images, a video or a bag'


def open_log(path: Path | str, topic: str | None = None, *, masks: bool = True) -> Log:
    """Open a LAGR folder, a folder of images, a video or a bag, whichever `path` is.

    `topic` chooses among a bag's image topics. Without `masks`, true masks are left unread.
    """
    path = as_path('a log', path)
    if not path.exists():
        raise InputError(f'{path} does not exist: give {_KINDS}')
    return _open_folder(path, topic, masks) if path.is_dir() else _open_file(path, topic, masks)


def _open_file(path: Path, topic: str | None, masks: bool) -> Log:
    suffix = path.suffix.lower()
    if path.name == 'metadata.yaml':
        return _open_bag(path.parent, [path.parent], topic, masks)
    if suffix in _BAG_SUFFIXES:
        return _open_bag(path, [path], topic, masks)
    if suffix in video.SUFFIXES:
        return video.VideoLog(path)
    if suffix in images.SUFFIXES:
        return images.ImageLog(path.stem, [path])
    if suffix == '.mat':
        return _open_lagr(path.stem, [path], masks)
    if suffix == '.active':
        raise InputError(f'{path} is an unfinished bag: run `rosbag reindex` and rename it .bag')
    raise InputError(f'{path} is not a log, by its extension: give {_KINDS}')


def _open_folder(path: Path, topic: str | None, masks: bool) -> Log:
    name = Path(os.path.abspath(path)).name
    if (path / 'metadata.yaml').is_file() and list_files(path, (*_BAG_SUFFIXES, '.zstd')):
        return _open_bag(path, [path], topic, masks)
    labelled = subfolder(path, 'images')
    pictures = list_files(labelled or path, images.SUFFIXES)
    if not (labelled and pictures):
        # A stray calibration.mat or preview.png must not decide the kind: the majority does.
        matlab, bags = list_files(path, ['.mat']), list_files(path, _BAG_SUFFIXES)
        if bags and len(bags) >= max(len(pictures), len(matlab)):
            return _open_bag(path, bags, topic, masks)
        if matlab and len(matlab) >= len(pictures):
            return _open_lagr(name, matlab, masks)
    if not pictures:
        raise InputError(
            f'{labelled or path} holds no images, LAGR files or bag: '
            'name the folder or video that has the frames'
        )
    return images.ImageLog(name, pictures, subfolder(path, 'masks') if masks else None)


def _open_lagr(name: str, paths: list[Path], masks: bool) -> Log:
    from terrain_al.logs.lagr import LagrLog  # SciPy is slow to import.

    return LagrLog(name, paths, masks=masks)


def _open_bag(path: Path, parts: list[Path], topic: str | None, masks: bool) -> Log:
    from terrain_al.logs.bags import BagLog

    return BagLog(path, parts, topic, masks=masks)
