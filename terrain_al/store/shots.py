"""A frame as the pool and the store keep it."""

import dataclasses
import functools
import hashlib

import cv2
import numpy as np

from terrain_al.errors import StoreError
from terrain_al.frame import Frame, Origin
from terrain_al.images.sizes import PICTURE_WIDTH, as_picture


@dataclasses.dataclass(frozen=True, eq=False)
class Shot:
    """An encoded picture of a frame, at most PICTURE_WIDTH wide."""

    image: bytes
    shape: tuple[int, ...]  # Of the picture.
    frame_shape: tuple[int, ...]
    origin: Origin

    @classmethod
    def of(cls, frame: Frame) -> 'Shot':
        """Return the frame as a JPEG, or as a PNG if it is so small that every pixel counts."""
        picture = as_picture(frame.bgr)
        if picture.shape[1] < PICTURE_WIDTH:
            image = cv2.imencode('.png', picture)[1]
        else:
            image = cv2.imencode('.jpg', picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
        return cls(image.tobytes(), picture.shape, frame.bgr.shape, frame.origin)

    @functools.cached_property
    def key(self) -> str:
        """A name that the same pixels get in every run."""
        return key_of(self.image)


def key_of(image: bytes) -> str:
    """Return the name of an encoded picture, which is also its checksum."""
    return hashlib.sha256(image).hexdigest()[:32]


@functools.lru_cache(maxsize=2)
def decode(image: bytes) -> np.ndarray:
    """Return the read-only BGR pixels of an encoded picture."""
    picture = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise StoreError('a picture in the session file is damaged: restore a copy of the file')
    picture.flags.writeable = False
    return picture
