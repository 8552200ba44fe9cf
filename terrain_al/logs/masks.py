"""True masks, as painting and labelling tools save them."""

import io
from collections.abc import Container

import numpy as np
from PIL import Image, ImageOps

from terrain_al.classes import CLASSES, TRUTH_LEGEND, UNKNOWN
from terrain_al.errors import InputError
from terrain_al.images.pictures import JPEG_FORMATS, opened_picture
from terrain_al.logs.class_lists import ClassList

_WAY_OUT = f'save it as a grey or palette PNG with {TRUTH_LEGEND}'
IGNORED = 255  # The number that the tools give to pixels of no class.
_UNLISTED = 254


def decode_mask(data: bytes, classes: ClassList | None = None) -> np.ndarray:
    """Return the values in a mask's file, (height, width), for `checked_mask` to judge."""
    with opened_picture(io.BytesIO(data)) as picture:
        if picture.format in JPEG_FORMATS:
            raise InputError(f'the mask is a JPEG, which blurs its values: {_WAY_OUT}')
        picture = ImageOps.exif_transpose(picture)
        if classes:
            return _as_listed(picture, classes)
        numbers = _numbers(picture, range(len(CLASSES)))
    if numbers is None:
        raise InputError(
            'the mask is in colours, whose classes are not known: '
            f"put the labelling tool's class list beside the masks, or {_WAY_OUT}"
        )
    return numbers


def _numbers(picture: Image.Image, allowed: Container[int]) -> np.ndarray | None:
    """Return each pixel's palette index or grey level, or None if it has only a colour."""
    if picture.mode == 'P':
        return _palette_numbers(picture, allowed)
    if picture.mode[0] in 'IF' or picture.mode == 'L':
        return np.array(picture)
    rgba = np.asarray(picture.convert('RGBA'))
    rgb = np.where(rgba[..., 3:] == 0, np.uint8(UNKNOWN), rgba[..., :3])  # Left unpainted.
    return rgb[..., 0] if _is_grey(rgb) else None


def _palette_numbers(picture: Image.Image, allowed: Container[int]) -> np.ndarray:
    """Return the indices, unless the palette only lists numbers as greys, as optimisers leave."""
    used = [index for index, count in enumerate(picture.histogram()) if count]
    palette = (picture.getpalette() or []) + [0] * 768
    colours = {tuple(palette[3 * index : 3 * index + 3]) for index in used}
    if len(colours) == len(used) and all(r == g == b and r in allowed for r, g, b in colours):
        return np.array(palette[::3], np.uint8)[np.asarray(picture)]
    return np.array(picture)


def _as_listed(picture: Image.Image, classes: ClassList) -> np.ndarray:
    """Go by colour where the list or the mask is in colours, and otherwise by number."""
    numbers = _numbers(picture, [*range(len(classes.by_index)), IGNORED])
    rgba = np.asarray(picture.convert('RGBA'))
    rgb, painted = rgba[..., :3], rgba[..., 3] > 0
    mask = np.where(painted, _by_colour(rgb, classes), np.uint8(UNKNOWN))
    unlisted, grey = rgb[mask == _UNLISTED], _is_grey(rgb[painted])
    if classes.gives_colours and not unlisted.size:
        return mask
    if numbers is None or (classes.gives_colours and not (grey and classes.by_index)):
        if unlisted.size:
            raise InputError(
                f'the colour {",".join(map(str, unlisted[0]))} is no class of {classes.path}: '
                'use the list that was exported with the mask, and do not smooth or scale the mask'
            )
        return mask
    numbered = np.where(painted, _by_number(numbers, classes), np.uint8(UNKNOWN))
    if not (grey or unlisted.size or np.array_equal(numbered, mask)):
        raise InputError(
            f"by {classes.path}, the mask's palette indices say one thing and its colours another: "
            'save it as RGB if the colours are right, or else as a grey PNG of the indices'
        )
    return numbered


def _by_colour(rgb: np.ndarray, classes: ClassList) -> np.ndarray:
    mask = np.full(rgb.shape[:2], _UNLISTED, np.uint8)
    red, green, blue = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    for (r, g, b), value in classes.by_colour.items():
        mask[(red == r) & (green == g) & (blue == b)] = value
    return mask


def _by_number(numbers: np.ndarray, classes: ClassList) -> np.ndarray:
    mask = np.full(numbers.shape, _UNLISTED, np.uint8)
    for number, value in (IGNORED, UNKNOWN), *enumerate(classes.by_index):
        mask[numbers == number] = value
    if (unlisted := numbers[mask == _UNLISTED]).size:
        raise InputError(
            f'the mask has the value {unlisted[0]:g}, but {classes.path} lists only 0 to '
            f'{len(classes.by_index) - 1}: use the list that was exported with the mask'
        )
    return mask


def _is_grey(rgb: np.ndarray) -> bool:
    return bool((rgb == rgb[..., :1]).all())
