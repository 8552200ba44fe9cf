"""A folder of images, with `images/` and `masks/` if it is labelled."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from terrain_al.classes import CLASSES, GROUND
from terrain_al.errors import InputError
from terrain_al.images.masks import checked_kinds, checked_mask, look_swapped
from terrain_al.images.pictures import decode_picture
from terrain_al.kinds import FIRST_KIND
from terrain_al.logs.class_lists import ClassList
from terrain_al.logs.files import blamed_on, by_stem, key_of, list_files, read_image_file, subfolder
from terrain_al.logs.log import Log, LogFrame
from terrain_al.logs.masks import IGNORED, decode_mask
from terrain_al.logs.sidecars import Sidecars

SUFFIXES = ('.jpg', '.jpeg', '.png', '.bmp', '.ppm', '.pgm', '.tif', '.tiff', '.webp')
_SAMPLED_MASKS = 20


class ImageLog(Log):
    """Image files, each with the mask of the same stem in `masks`, if there is one.

    `kinds` has the names of the kinds of ground, which a class list may use, and which the ids in
    a folder kinds/ beside the masks stand for.
    """

    def __init__(
        self,
        name: str,
        images: list[Path],
        masks: Path | None = None,
        classes: ClassList | None = None,
        sidecars: Sidecars | None = None,
        kinds: Sequence[str] = (),
    ) -> None:
        self.name, self.classes = name, classes
        self._images = by_stem(images)
        self._masks = by_stem(list_files(masks, SUFFIXES)) if masks else {}
        self._sidecars, self._names = sidecars, kinds
        folder = subfolder(masks.parent, 'kinds') if masks and kinds else None
        self._kinds = by_stem(list_files(folder, SUFFIXES)) if folder else {}
        self.has_depth = bool(sidecars and sidecars.depths)
        self.labelled = not self._masks.keys().isdisjoint(self._images)
        if self._masks and not self.labelled:
            raise InputError(
                f'no mask in {masks} is named after an image: '
                f'the mask of {images[0].name} is {images[0].stem}.png'
            )
        if not classes and look_swapped(self._some_masks()):
            raise InputError(
                f'the masks in {masks} look the wrong way round, with 1 (ground) above '
                '2 (obstacle): put a class_names.txt beside them, with _background_ on its first '
                'line, and the classes of 1 and 2 on the next'
            )

    def __len__(self) -> int:
        return len(self._images)

    def __iter__(self) -> Iterator[LogFrame]:
        for index, path in enumerate(self._images.values()):
            with blamed_on(path):
                image = decode_picture(read_image_file(path), upright=True)
            bgr = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
            around = self._sidecars.around(index, path, bgr.shape) if self._sidecars else {}
            truth, kinds = self._truth(path, bgr)
            yield LogFrame(bgr, truth, path.stem, kinds=kinds, **around)

    def _some_masks(self) -> Iterator[np.ndarray]:
        paths = [path for key, path in self._masks.items() if key in self._images]
        for path in paths[:: len(paths) // _SAMPLED_MASKS + 1]:
            # A bad file is named when the frames reach it.
            with suppress(InputError), blamed_on(path):
                yield decode_mask(read_image_file(path))

    def _truth(self, image: Path, bgr: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
        """Return an image's mask and its kinds, as far as it has them."""
        path, kinds = self._masks.get(key_of(image)), None
        if path is None:
            return None, None
        with blamed_on(path):
            mask = decode_mask(read_image_file(path), self.classes)
            if self.classes and (named := mask >= len(CLASSES)).any():
                kinds = np.where(named, mask - np.uint8(len(CLASSES) - FIRST_KIND), np.uint8(0))
                mask = np.where(named, np.uint8(GROUND), mask)
            mask = checked_mask(mask, bgr)
        if path := self._kinds.get(key_of(image)):
            with blamed_on(path):
                kinds = decode_mask(read_image_file(path))
                kinds = checked_kinds(kinds * (kinds != IGNORED), mask, self._names)
        return mask, kinds
