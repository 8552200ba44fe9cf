"""A frame as the pool and the store keep it."""

import dataclasses
import functools
import hashlib
from typing import Any

import cv2
import numpy as np

from terrain_al.errors import StoreError
from terrain_al.vision.frames import PICTURE_WIDTH


@dataclasses.dataclass(frozen=True, eq=False)
class Shot:
    """An encoded picture of a frame, and which frame it was."""

    image: bytes
    shape: tuple[int, ...]  # Of the picture.
    frame_shape: tuple[int, ...]
    number: int = -1
    tag: Any = None

    @property
    def key(self) -> str:
        """A name that the same pixels get in every run."""
        return hashlib.sha256(self.image).hexdigest()[:32]


def encode(picture: np.ndarray) -> bytes:
    """Return the picture as a JPEG, or as a PNG if it is so small that every pixel counts."""
    if picture.shape[1] < PICTURE_WIDTH:
        return cv2.imencode('.png', picture)[1].tobytes()
    return cv2.imencode('.jpg', picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


@functools.lru_cache(maxsize=2)
def decode(image: bytes) -> np.ndarray:
    """Return the read-only BGR pixels of an encoded picture."""
    picture = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise StoreError('a picture in the session file is damaged: restore a copy of the file')
    picture.flags.writeable = False
    return picture
