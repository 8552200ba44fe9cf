"""The part of the frame that shows the robot itself."""

import functools
import json

import cv2
import numpy as np

from terrain_al.errors import InputError


def parse_body(text: str) -> list[np.ndarray]:
    """Return the (n, 2) polygons in `text`: one, or a list of them, in fractions of the frame."""
    try:
        outline = json.loads(text.strip() or '[]')
        several = not outline or isinstance(outline[0][0], list)
        polygons = [np.array(corners, float) for corners in (outline if several else [outline])]
        if all(
            p.shape[1:] == (2,) and len(p) > 2 and (abs(p - 0.5) <= 0.5).all() for p in polygons
        ):
            return polygons
    except (ValueError, TypeError, LookupError):
        pass
    raise InputError(
        'body must be three or more [x, y] corners in fractions of the frame, from 0 to 1, such as '
        f'"[[0.2, 1], [0.5, 0.8], [0.8, 1]]", or a list of such polygons, not {text!r:.60}'
    )


@functools.lru_cache(maxsize=8)
def body_mask(text: str, shape: tuple[int, int]) -> np.ndarray:
    """Return a read-only boolean image of `shape` (height, width), true on the robot's body."""
    canvas = np.zeros(shape, np.uint8)
    for polygon in parse_body(text):
        corners = np.rint(polygon * (shape[1] - 1, shape[0] - 1)).astype(np.int32)
        cv2.fillPoly(canvas, [corners], (1,))
    canvas.flags.writeable = False
    return canvas.view(bool)
