"""A scene as cameras of each encoding would send it, written from the formats' definitions."""

import io
import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
from PIL import Image

EXACT = [f'{order}{bits}' for order in ('rgb', 'bgr', 'rgba', 'bgra') for bits in (8, 16)]
BAYER = [f'bayer_{tile}{bits}' for tile in ('rggb', 'bggr', 'gbrg', 'grbg') for bits in (8, 16)]
YUV = ['yuv422', 'uyvy', 'yuv422_yuy2', 'yuyv', 'nv21', 'nv12']


def gradients(width=160, height=120):
    """A smooth frame whose channels all differ, so that a swap or a shift shows."""
    y, x = np.mgrid[:height, :width] / np.array([height, width])[:, None, None]
    return np.dstack([30 + 60 * x, 200 - 90 * y, 90 + 70 * x + 70 * y]).astype(np.uint8)


def raw_message(bgr, encoding, *, pad=0, big_endian=False):
    """An Image, with `pad` more bytes at the end of each row."""
    if encoding in YUV:
        planes = _yuv_planes(bgr, encoding)
    else:
        values = _channels(bgr, encoding).reshape(len(bgr), -1)
        if encoding.endswith('16'):
            # The low byte differs from the high one, or the byte order would not matter.
            values = (values.astype(int) * 256 + 77).astype('>u2' if big_endian else '<u2')
        planes = [np.ascontiguousarray(values).view(np.uint8)]
    step = planes[0].shape[1] + pad
    data = b''.join(row.tobytes().ljust(step, b'\xaa') for plane in planes for row in plane)
    height, width = bgr.shape[:2]
    return SimpleNamespace(
        height=height, width=width, encoding=encoding, is_bigendian=big_endian, step=step, data=data
    )


def compressed_message(data, form=''):
    return SimpleNamespace(format=form, data=data)


def encoded(image, suffix='.png'):
    return cv2.imencode(suffix, image)[1].tobytes()


def turned_jpeg(bgr):
    """A JPEG stored on its side, with the EXIF tag that stands it up."""
    exif, stream = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(bgr[..., ::-1])).save(stream, 'JPEG', quality=95, exif=exif)
    return stream.getvalue()


def png_claiming(width, height):
    """A small PNG whose header claims that size."""
    png = encoded(gradients())
    header = b'IHDR' + struct.pack('>II', width, height) + png[24:29]
    return png[:12] + header + struct.pack('>I', zlib.crc32(header)) + png[33:]


def _channels(bgr, encoding):
    planes = dict(zip('bgr', np.moveaxis(bgr, 2, 0), strict=True))
    order = encoding.rstrip('0123456789')
    if order == 'mono':
        return planes['g']
    if order.startswith('bayer_'):
        mosaic = np.empty(bgr.shape[:2], np.uint8)
        for colour, (row, column) in zip(order[6:], np.ndindex(2, 2), strict=True):
            mosaic[row::2, column::2] = planes[colour][row::2, column::2]
        return mosaic
    planes['a'] = np.full_like(planes['b'], 200)
    return np.dstack([planes[colour] for colour in order])


def _yuv_planes(bgr, encoding):
    """BT.601 with video range."""
    to_yuv = [[0.098, 0.504, 0.257], [0.439, -0.291, -0.148], [-0.071, -0.368, 0.439]]
    yuv = np.rint(bgr @ np.transpose(to_yuv) + [16, 128, 128]).astype(np.uint8)
    luma, pairs = yuv[..., 0], yuv[:, ::2, 1:]
    if encoding.startswith('nv'):
        pairs = pairs[::2, :, ::-1] if encoding == 'nv21' else pairs[::2]
        return [luma, pairs.reshape(len(pairs), -1)]
    chroma = pairs.reshape(len(bgr), -1)[:, : luma.shape[1]]
    both = (chroma, luma) if encoding in ('yuv422', 'uyvy') else (luma, chroma)
    return [np.dstack(both).reshape(len(bgr), -1)]
