"""True masks, as painting and labelling tools save them."""

import io

import numpy as np
from PIL import Image, ImageOps

from terrain_al.classes import SKY, TRUTH_LEGEND, UNKNOWN
from terrain_al.errors import InputError
from terrain_al.images.pictures import JPEG_FORMATS, opened_picture

_WAY_OUT = f'save it as a grey or palette PNG with {TRUTH_LEGEND}'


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


def _palette_values(picture: Image.Image) -> np.ndarray:
    """Return the indices, unless the palette only lists the greys 0 to 3, as optimisers leave."""
    used = [index for index, count in enumerate(picture.histogram()) if count]
    palette = (picture.getpalette() or []) + [0] * 768
    colours = {tuple(palette[3 * index : 3 * index + 3]) for index in used}
    if len(colours) == len(used) and all(r == g == b <= SKY for r, g, b in colours):
        return np.array(palette[::3], np.uint8)[np.asarray(picture)]
    return np.array(picture)
