"""JPEG, PNG and the like, from a message or a file. Pillow checks them and OpenCV decodes them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from terrain_al.errors import InputError
from terrain_al.images.memory import is_out_of_memory, require_memory
from terrain_al.images.sizes import MAX_PIXELS, check_size

JPEG_FORMATS = ('JPEG', 'MPO')  # Pillow calls a phone's JPEG with a preview in it MPO.
_FORMATS = ('JPEG', 'PNG', 'BMP', 'PPM', 'TIFF', 'WEBP')
_END_OF_JPEG = b'\xff\xd9'
_DECODING_BYTES = 12  # For each pixel: more than a progressive JPEG or a 16-bit TIFF takes.


@contextmanager
def opened_picture(stream: io.BytesIO, *, is_frame: bool = True) -> Iterator[Image.Image]:
    """Read the header only and check the size. Damage met in the block is an InputError."""
    if not stream.getbuffer().nbytes:
        raise InputError('the image is empty (0 bytes): check its source')
    try:
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')  # Pillow warns of sizes that are refused below.
            picture = Image.open(stream, formats=_FORMATS)
        if is_frame:
            check_size(*picture.size)
        yield picture
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f'the image is far past {MAX_PIXELS:,} pixels: scale it down') from None
    except UnidentifiedImageError:
        raise InputError('the image is corrupt, or not JPEG or PNG: check its source') from None
    except (OSError, SyntaxError, ValueError, IndexError, cv2.error) as error:
        if is_out_of_memory(error):
            raise MemoryError('too little is free to decode the image') from None
        raise InputError('the image is truncated or corrupt: check its source') from None


def decode_picture(data: bytes, *, upright: bool = False, deep_grey: bool = False) -> np.ndarray:
    """Return uint8 BGR (height, width, 3), or (height, width) if the picture has one channel.

    `upright` applies the EXIF orientation. One channel of 16 bits is taken for depth, and
    refused, unless `deep_grey` says that it is brightness.
    """
    stream = io.BytesIO(data)
    with opened_picture(stream) as picture:
        if picture.mode[0] in 'IF' and not deep_grey:
            raise InputError(
                'this is a depth image (one channel of 16 bits or more): '
                'use the colour or 8-bit grey images'
            )
        # OpenCV may fill in what is missing without a word, or print its own complaint.
        jpeg = picture.format in JPEG_FORMATS
        end = data.rfind(_END_OF_JPEG, stream.tell()) if jpeg else len(data)
        picture.verify()
        flags = cv2.IMREAD_ANYCOLOR | (0 if upright else cv2.IMREAD_IGNORE_ORIENTATION)
        image = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if end > 0 else None
        if image is None and end > 0:
            # A decoder that is short of memory gives up in silence, as it does on damage.
            require_memory(_DECODING_BYTES * picture.width * picture.height)
        if image is None or (jpeg and _lost_its_middle(data, end, image)):
            raise OSError
    return image


def _lost_its_middle(jpeg: bytes, end: int, image: np.ndarray) -> bool:
    """Tell whether the data ran out before the last block, as when a USB camera drops packets."""
    if (image[-1, -4:] != 128).any():  # Blocks without data come out mid-grey.
        return False
    # A few blocks of filler change the picture only if the decoder was short of data.
    filled = jpeg[:end] + bytes(2048) + _END_OF_JPEG
    return Image.open(io.BytesIO(filled)).tobytes() != Image.open(io.BytesIO(jpeg)).tobytes()
