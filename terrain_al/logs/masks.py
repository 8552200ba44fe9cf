"""True masks, as painting and labelling tools save them."""

import io

import numpy as np
from PIL import Image, ImageOps

from terrain_al.errors import InputError
from terrain_al.vision.classes import SKY, UNKNOWN
from terrain_al.vision.pictures import JPEG_FORMATS, opened_picture

_WAY_OUT = 'save it as a grey or palette PNG with 0 unknown, 1 ground, 2 obstacle, 3 sky'


def decode_mask(data: bytes) -> np.ndarray:
    """Return the values in a mask's file, (height, width), for `checked_mask` to judge."""
    with opened_picture(io.BytesIO(data)) as picture:
        if picture.format in JPEG_FORMATS:
            raise InputError(f'the mask is a JPEG, which blurs its values: {_WAY_OUT}')
        picture = ImageOps.exif_transpose(picture)
        if picture.mode == 'P':
            return _palette_values(picture)
        if picture.mode[0] in 'IF' or picture.mode == 'L':
            return np.array(picture)
        rgba = np.asarray(picture.convert('RGBA'))
    rgb = np.where(rgba[..., 3:] == 0, np.uint8(UNKNOWN), rgba[..., :3])  # Left unpainted.
    if (rgb != rgb[..., :1]).any():
        raise InputError(f'the mask is in colours, whose classes are not known: {_WAY_OUT}')
    return rgb[..., 0]


def checked_mask(mask: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    """Return the mask as uint8 if it has the frame's size and only the four values."""
    if mask.shape != bgr.shape[:2]:
        raise InputError(
            f'the mask is {mask.shape[1]}x{mask.shape[0]} and its image is '
            f'{bgr.shape[1]}x{bgr.shape[0]}: resize it with nearest-neighbour sampling'
        )
    if mask.dtype != np.uint8 or mask.max() > SKY:
        others = np.setdiff1d(mask, range(SKY + 1))
        if others.size:
            shown = ', '.join(f'{value:g}' for value in others[:5])
            raise InputError(f'the mask has other values ({shown}): {_WAY_OUT}')
    return np.ascontiguousarray(mask, np.uint8)


def _palette_values(picture: Image.Image) -> np.ndarray:
    """Return the indices, unless the palette only lists the greys 0 to 3, as optimisers leave."""
    used = [index for index, count in enumerate(picture.histogram()) if count]
    palette = (picture.getpalette() or []) + [0] * 768
    colours = {tuple(palette[3 * index : 3 * index + 3]) for index in used}
    if len(colours) == len(used) and all(r == g == b <= SKY for r, g, b in colours):
        return np.array(palette[::3], np.uint8)[np.asarray(picture)]
    return np.array(picture)
