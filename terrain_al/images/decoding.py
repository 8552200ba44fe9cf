"""Camera messages to BGR arrays, for the node and the bag reader alike.

A message is anything with the attributes of sensor_msgs/Image or CompressedImage.
"""

import re
from typing import Any

import cv2
import numpy as np

from terrain_al.errors import InputError
from terrain_al.images.pictures import decode_picture
from terrain_al.images.sizes import check_size

# OpenCV names a Bayer pattern by its second row, so its BG is a sensor's RGGB.
_BAYER = {
    'bayer_rggb': cv2.COLOR_BayerBG2BGR,
    'bayer_bggr': cv2.COLOR_BayerRG2BGR,
    'bayer_gbrg': cv2.COLOR_BayerGR2BGR,
    'bayer_grbg': cv2.COLOR_BayerGB2BGR,
}
_FAMILIES = {
    'bgr': (3, None),
    'rgb': (3, cv2.COLOR_RGB2BGR),
    'bgra': (4, cv2.COLOR_BGRA2BGR),
    'rgba': (4, cv2.COLOR_RGBA2BGR),
    'mono': (1, cv2.COLOR_GRAY2BGR),
} | {name: (1, conversion) for name, conversion in _BAYER.items()}

# Encoding: channels, bytes per channel, conversion to BGR.
_PACKED: dict[str, tuple[int, int, int | None]] = {
    f'{family}{8 * size}': (channels, size, conversion)
    for family, (channels, conversion) in _FAMILIES.items()
    for size in (1, 2)
} | {'uyvy': (2, 1, cv2.COLOR_YUV2BGR_UYVY), 'yuyv': (2, 1, cv2.COLOR_YUV2BGR_YUY2)}
_PLANAR = {'nv21': cv2.COLOR_YUV2BGR_NV21, 'nv12': cv2.COLOR_YUV2BGR_NV12}
_ALIASES = {
    'yuv422': 'uyvy',
    'yuv422_yuy2': 'yuyv',
    # What cv_bridge calls an OpenCV image when it is given no encoding.
    '8uc1': 'mono8',
    '8uc3': 'bgr8',
    '8uc4': 'bgra8',
}
_DEPTH = ('16uc1', '16sc1', '32fc1', '64fc1')
_PAGE = 4096  # Drivers may round a buffer up to whole memory pages.
_CODECS = {
    'H.264': rb'[hx]\.?264|avc1',
    'H.265': rb'[hx]\.?265|hevc',
    'VP8': rb'vp8',
    'VP9': rb'vp9',
    'AV1': rb'av1',
    'Theora': rb'theora',
}
_START_CODES = (b'\0\0\1', b'\0\0\0\1')  # Of a packet of H.264 or H.265.


def decode_image(msg: Any) -> np.ndarray:
    """Return an Image as uint8 (height, width, 3) BGR; for bgr8, a view of the message."""
    encoding = msg.encoding.strip().lower()
    encoding = _ALIASES.get(encoding, encoding)
    if encoding in _DEPTH:
        raise _depth_refused(msg.encoding)
    if encoding not in _PACKED and encoding not in _PLANAR:
        raise InputError(
            f'the encoding {msg.encoding!r:.40} is not supported: have the camera send rgb8, '
            'bgr8, rgba8, bgra8, mono8, Bayer, their 16-bit forms, uyvy, yuyv, nv21 or nv12'
        )
    data = _buffer(msg)
    check_size(msg.width, msg.height)
    bgr = _planar(msg, data, encoding) if encoding in _PLANAR else _packed(msg, data, encoding)
    rows, columns = msg.height - bgr.shape[0], msg.width - bgr.shape[1]
    if rows or columns:
        # YUV shares colour between pairs of pixels; an odd last one copies its neighbour.
        return cv2.copyMakeBorder(bgr, 0, rows, 0, columns, cv2.BORDER_REPLICATE)
    return bgr


def decode_compressed(msg: Any) -> np.ndarray:
    """Return a CompressedImage as uint8 (height, width, 3) BGR."""
    # The payload says how it is compressed; only `format` can say what its channels mean.
    form = msg.format.lower()
    source = form.split(';')[0].strip()
    if 'compresseddepth' in form or source in _DEPTH:
        raise _depth_refused(msg.format)
    mosaic = _BAYER.get(source.rstrip('0123456789'))
    data = bytes(msg.data)
    try:
        image = decode_picture(data, deep_grey=source == 'mono16' or mosaic is not None)
    except InputError:
        codec = codec_named(form.encode())
        if codec or data.startswith(_START_CODES):
            raise video_refused(codec or 'H.264 or H.265') from None
        raise
    if image.ndim == 3:
        return cv2.cvtColor(image, cv2.COLOR_RGB2BGR) if 'compressed rgb' in form else image
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if mosaic is None else mosaic)


def codec_named(text: bytes) -> str | None:
    """Return the video codec that the name of a format or an encoder stands for."""
    return next((codec for codec, names in _CODECS.items() if re.search(names, text.lower())), None)


def video_refused(codec: str) -> InputError:
    """Return the error for a topic of video packets."""
    return InputError(
        f'the topic carries {codec} video, not single pictures: decode it with '
        "image_transport's republish and use that topic, or have the camera send JPEG"
    )


def checked_buffer(msg: Any, pixel_bytes: int) -> np.ndarray:
    """Return an Image's bytes, if they are as many as its size and step call for."""
    data = _buffer(msg)
    _check_buffer(msg, data, msg.width * pixel_bytes, msg.step, msg.height)
    return data


def _buffer(msg: Any) -> np.ndarray:
    data = np.frombuffer(msg.data, np.uint8)
    if not (msg.width and msg.height and data.size):
        raise InputError(
            f'the frame is empty ({msg.width}x{msg.height}, {data.size} bytes): '
            'check the camera driver'
        )
    return data


def _packed(msg: Any, data: np.ndarray, encoding: str) -> np.ndarray:
    channels, size, conversion = _PACKED[encoding]
    _check_buffer(msg, data, msg.width * channels * size, msg.step, msg.height)
    width = msg.width & ~1 if channels == 2 else msg.width
    high_byte = int(size == 2 and not msg.is_bigendian)
    strides = (msg.step, channels * size, size)
    view = np.ndarray((msg.height, width, channels), np.uint8, data, high_byte, strides)
    if size == 2:
        view = np.ascontiguousarray(view)
    return view if conversion is None else cv2.cvtColor(view, conversion)


def _planar(msg: Any, data: np.ndarray, encoding: str) -> np.ndarray:
    step, chroma_rows = msg.step, (msg.height + 1) // 2
    if 2 * step == 3 * msg.width and data.size == step * msg.height:
        step = msg.width  # This driver counts both planes in `step`.
    _check_buffer(msg, data, msg.width, step, msg.height + chroma_rows)
    # At an odd width, a row of whole chroma pairs is one byte longer than a row of luma.
    longer = step == msg.width and data.size >= step * msg.height + (step + 1) * chroma_rows
    chroma_step = step + step % 2 if longer else step
    height, width = msg.height & ~1, msg.width & ~1
    luma = np.ndarray((height, width), np.uint8, data, 0, (step, 1))
    chroma = np.ndarray((height // 2, width), np.uint8, data, step * msg.height, (chroma_step, 1))
    return cv2.cvtColor(np.vstack([luma, chroma]), _PLANAR[encoding])


def _check_buffer(msg: Any, data: np.ndarray, row: int, step: int, rows: int) -> None:
    if step < row:
        fault = f'its step is {step} bytes and a row needs {row}'
    elif data.size < step * (rows - 1) + row:
        fault = f'its buffer is short, with {data.size} of {step * rows} bytes'
    elif data.size > step * rows + _PAGE:
        fault = f'its buffer is too long, with {data.size} bytes for {step * rows}'
    else:
        return
    raise InputError(
        f'the {msg.width}x{msg.height} {msg.encoding} frame is corrupt, as {fault}: '
        'check the camera driver'
    )


def _depth_refused(name: str) -> InputError:
    return InputError(f'this is a depth image ({name:.60}): use the colour or grey image topic')
