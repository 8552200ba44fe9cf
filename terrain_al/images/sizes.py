"""What counts as a frame, and how one is made smaller."""

import cv2
import numpy as np

from terrain_al.errors import InputError

MIN_SIDE = 32
MAX_PIXELS = 4096 * 4096
MAX_ASPECT = 8
PICTURE_WIDTH = 640  # Frames are kept, and shown to the operator, at most this wide.


def check_size(width: int, height: int) -> None:
    """Refuse a frame that is too small, too large or too narrow."""
    size = f'the frame is {width}x{height}'
    if min(width, height) < MIN_SIDE:
        raise InputError(f'{size}: each side must be at least {MIN_SIDE} pixels')
    if width * height > MAX_PIXELS:
        raise InputError(f'{size}, over the limit of {MAX_PIXELS:,} pixels: scale it down')
    if max(width, height) > MAX_ASPECT * min(width, height):
        raise InputError(f'{size}: crop it until no side is over {MAX_ASPECT} times the other')


def as_bgr(frame: np.ndarray) -> np.ndarray:
    """Return a BGR or grey frame as (height, width, 3), or refuse it."""
    if not isinstance(frame, np.ndarray):
        raise InputError(f'a frame must be a NumPy array, not {type(frame).__name__}')
    if frame.dtype != np.uint8 or frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)):
        raise InputError(
            'a frame must be uint8 of shape (height, width, 3) in BGR order, or (height, width), '
            f'not {frame.dtype} of shape {frame.shape}'
        )
    check_size(frame.shape[1], frame.shape[0])
    return frame if frame.shape[2:] == (3,) else cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Resize without aliasing, in steps of two: OpenCV's area filter is only fast for those."""
    while image.shape[1] >= 2 * width and len(image) >= 2 * height:
        image = cv2.resize(image, (image.shape[1] // 2, len(image) // 2))
    return image if image.shape[:2] == (height, width) else cv2.resize(image, (width, height))


def as_picture(image: np.ndarray) -> np.ndarray:
    """Return the image at most PICTURE_WIDTH wide."""
    height, width = image.shape[:2]
    if width <= PICTURE_WIDTH:
        return image
    return resize(image, PICTURE_WIDTH, round(height * PICTURE_WIDTH / width))


def resize_mask(mask: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Resize a mask to `shape` (height, width) without mixing its values."""
    if mask.shape == shape[:2]:
        return mask
    # Copying whole rows is several times faster than letting OpenCV pick each pixel.
    rows = (2 * np.arange(shape[0]) + 1) * len(mask) // (2 * shape[0])
    return cv2.resize(mask, (shape[1], len(mask)), interpolation=cv2.INTER_NEAREST_EXACT)[rows]
