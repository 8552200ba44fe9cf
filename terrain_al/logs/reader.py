"""One way in to every kind of log."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from terrain_al.errors import InputError
from terrain_al.logs import images, video
from terrain_al.logs.class_lists import find_class_list
from terrain_al.logs.files import list_files, subfolder
from terrain_al.logs.log import Log
from terrain_al.logs.sidecars import Sidecars
from terrain_al.logs.unpacking import PACKED, journals_of
from terrain_al.settings import as_path, check_type

_BAG_SUFFIXES = ('.bag', '.mcap', '.db3')
_IMAGE_FOLDERS = ('images', 'JPEGImages')  # Ours, then those of LabelMe's and CVAT's exports.
_MASK_FOLDERS = ('masks', 'SegmentationClassPNG', 'SegmentationClass')
_KINDS = 'a LAGR folder, a folder of images, a video or a bag'
_UNFINISHED = 'is an unfinished bag: run `rosbag reindex` and rename it .bag'


class _Wanted(NamedTuple):
    topic: str | None
    masks: bool
    depth: str
    kinds: Sequence[str]


def open_log(
    path: Path | str,
    topic: str | None = None,
    *,
    masks: bool = True,
    classes: str = '',
    depth: str = '',
    kinds: Sequence[str] = (),
) -> Log:
    """Open a LAGR folder, a folder of images, a video or a bag, whichever `path` is.

    `topic` chooses among a bag's image topics. Without `masks`, true masks are left unread.
    `classes` gives the meaning of a labelling tool's classes, as in 'grass=ground,tree=obstacle'.
    `depth` names a bag's depth or cloud topic, or is 'none' to leave any depth unread.
    `kinds` has the names of the kinds of ground, in the order of their ids.
    """
    path = as_path('a log', path)
    if not path.exists():
        raise InputError(f'{path} does not exist: give {_KINDS}')
    check_type('classes', classes, str)
    check_type('depth', depth, str)
    wanted = _Wanted(topic, masks, depth, kinds)
    log = _open_folder(path, wanted, classes) if path.is_dir() else _open_file(path, wanted)
    if depth not in ('', 'none') and not log.has_depth:
        raise InputError(f'{path} has no depth: put it in depth/ beside images/, or give a bag')
    if classes and masks and not (isinstance(log, images.ImageLog) and log.classes):
        raise InputError(
            f'{path} has no class list for --classes to rename: put the class_names.txt or '
            'labelmap.txt of the labelling tool beside its masks'
        )
    return log


def _open_file(path: Path, wanted: _Wanted) -> Log:
    suffix = path.suffix.lower()
    if path.name == 'metadata.yaml':
        return _open_recording(path.parent, wanted)
    if _is_bag(path):
        return _open_bag(path, [path], wanted)
    if suffix in video.SUFFIXES:
        return video.VideoLog(path)
    if suffix in images.SUFFIXES:
        return images.ImageLog(path.stem, [path])
    if suffix == '.mat':
        return _open_lagr(path.stem, [path], wanted.masks)
    if suffix == '.active':
        raise InputError(f'{path} {_UNFINISHED}')
    raise InputError(f'{path} is not a log, by its extension: give {_KINDS}')


def _open_folder(path: Path, wanted: _Wanted, classes: str) -> Log:
    name = Path(os.path.abspath(path)).name
    if (path / 'metadata.yaml').is_file() and _bag_files(path):
        return _open_recording(path, wanted)
    labelled = subfolder(path, *_IMAGE_FOLDERS)
    pictures = list_files(labelled or path, images.SUFFIXES)
    if not (labelled and pictures):
        # A stray calibration.mat or preview.png must not decide the kind: the majority does.
        matlab, bags = list_files(path, ['.mat']), _bag_files(path)
        if bags and len(bags) >= max(len(pictures), len(matlab)):
            for unfinished in list_files(path, ['.active']):
                logging.getLogger(__name__).warning('left out: %s %s', unfinished, _UNFINISHED)
            return _open_bag(path, bags, wanted)
        if matlab and len(matlab) >= len(pictures):
            return _open_lagr(name, matlab, wanted.masks)
    if not pictures:
        raise InputError(
            f'{labelled or path} holds no images, LAGR files or bag: '
            'name the folder or video that has the frames'
        )
    truths = subfolder(path, *_MASK_FOLDERS) if wanted.masks else None
    listed = find_class_list([path, truths], classes, wanted.kinds) if truths else None
    sidecars = Sidecars(path, pictures, depth=wanted.depth != 'none')
    return images.ImageLog(name, pictures, truths, listed, sidecars, wanted.kinds)


def _is_bag(path: Path) -> bool:
    return Path(path.name.lower().removesuffix(PACKED)).suffix in _BAG_SUFFIXES


def _bag_files(folder: Path) -> list[Path]:
    """Leave out a compressed file whose original is still there: it may be half written."""
    paths = list(filter(_is_bag, list_files(folder, (*_BAG_SUFFIXES, PACKED))))
    return [path for path in paths if path.with_suffix('') not in paths]


def _open_recording(folder: Path, wanted: _Wanted) -> Log:
    """Go by the folder's metadata.yaml, unless a journal holds messages that it may not count."""
    files = _bag_files(folder)
    return _open_bag(folder, files if any(map(journals_of, files)) else [folder], wanted)


def _open_lagr(name: str, paths: list[Path], masks: bool) -> Log:
    from terrain_al.logs.lagr import LagrLog  # SciPy is slow to import.

    return LagrLog(name, paths, masks=masks)


def _open_bag(path: Path, parts: list[Path], wanted: _Wanted) -> Log:
    from terrain_al.logs.bags import BagLog

    return BagLog(path, parts, wanted.topic, masks=wanted.masks, depth=wanted.depth)
