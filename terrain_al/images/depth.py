"""Depth images and point clouds, from messages and files to metres."""

import io
import struct
from typing import Any

import cv2
import numpy as np

from terrain_al.errors import InputError
from terrain_al.images.decoding import checked_buffer
from terrain_al.images.pictures import opened_picture

MOST_POINTS = 100_000  # Of a larger cloud, every second point is read, or every third.
_ENCODINGS = {'16uc1': 'u2', 'mono16': 'u2', '32fc1': 'f4'}
_FLOATS = {7: 'f4', 8: 'f8'}  # By PointField's number.
_HEADER = struct.Struct('<iff')  # That compressedDepth puts before its PNG.


def is_depth(msg: Any) -> bool:
    """Tell whether an Image or a CompressedImage says that it holds depth."""
    named = getattr(msg, 'encoding', '').lower() in ('16uc1', '32fc1')
    return named or 'compresseddepth' in getattr(msg, 'format', '').lower()


def decode_depth(msg: Any) -> np.ndarray:
    """Return a depth Image or CompressedImage as float32 metres."""
    if hasattr(msg, 'format'):
        return _decompressed(msg)
    code = _ENCODINGS.get(msg.encoding.strip().lower())
    if not code:
        raise InputError(
            f'the encoding {msg.encoding!r:.40} is not depth: use the topic that has 16UC1 in '
            'millimetres or 32FC1 in metres'
        )
    kind = np.dtype('<>'[bool(msg.is_bigendian)] + code)
    data = checked_buffer(msg, kind.itemsize)
    shape: tuple[int, ...] = msg.height, msg.width
    return _metres(np.ndarray(shape, kind, data, 0, (msg.step, kind.itemsize)))


def decode_depth_file(data: bytes) -> np.ndarray:
    """Return a 16-bit PNG of millimetres, or a TIFF of those or of float metres, as metres."""
    return _metres(_plane(data))


def as_millimetres(depth: np.ndarray) -> np.ndarray:
    """Return metres as 16UC1 has them, with 0 where there is no reading."""
    return np.rint(1000 * np.where((depth > 0) & (depth < 65), depth, 0)).astype('<u2')


def decode_cloud(msg: Any) -> np.ndarray:
    """Return the (n, 3) float32 x, y and z of a PointCloud2."""
    fields, order = {field.name: field for field in msg.fields}, '<>'[bool(msg.is_bigendian)]
    if not all(name in fields and fields[name].datatype in _FLOATS for name in 'xyz'):
        raise InputError('the cloud has no float fields x, y and z: check its driver')
    data, shape = np.frombuffer(msg.data, np.uint8), (msg.height, msg.width)
    strides = msg.row_step or msg.width * msg.point_step, msg.point_step
    try:
        axes = [
            np.ndarray(shape, order + _FLOATS[field.datatype], data, field.offset, strides)
            for field in (fields[name] for name in 'xyz')
        ]
    except (TypeError, ValueError):
        raise InputError(
            f'the cloud is corrupt, as {data.size} bytes cannot hold {msg.width}x{msg.height} '
            'points: check its driver'
        ) from None
    # An odd stride, as a lidar's points often come one from each of 2^n beams in turn.
    stride = (msg.height * msg.width // MOST_POINTS + 1) | 1
    return np.column_stack([axis.reshape(-1)[::stride] for axis in axes]).astype(np.float32)


def _decompressed(msg: Any) -> np.ndarray:
    form, data = msg.format.lower(), bytes(msg.data)
    if 'rvl' in form:
        raise InputError('the depth is compressed as RVL: record it raw, or as PNG')
    plane = _plane(data[_HEADER.size * ('compresseddepth' in form) :])
    if not form.startswith('32fc1'):
        return _metres(plane)
    _, a, b = _HEADER.unpack_from(data)  # It holds the inverse of the depth.
    return np.where(plane > 0, a / np.maximum(plane - np.float32(b), 1e-6), 0).astype(np.float32)


def _plane(data: bytes) -> np.ndarray:
    with opened_picture(io.BytesIO(data)) as picture:
        picture.verify()
        plane = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        if plane is None:
            raise OSError
    if plane.ndim != 2 or plane.itemsize == 1:
        raise InputError('this is a picture, not depth: save 16-bit millimetres, in one channel')
    return plane


def _metres(plane: np.ndarray) -> np.ndarray:
    return (
        plane.astype(np.float32, copy=False)
        if plane.dtype.kind == 'f'
        else plane * np.float32(1e-3)
    )
