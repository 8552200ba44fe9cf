"""Cut-outs of real things, stood on the true ground of a frame."""

import io
from pathlib import Path

import cv2
import numpy as np

from terrain_al.classes import GROUND
from terrain_al.errors import InputError
from terrain_al.images.pictures import opened_picture
from terrain_al.logs.files import blamed_on, list_files

_TRIES = 40
_JPEG_QUALITY = 90


def read_cut_outs(folder: Path) -> list[np.ndarray]:
    """Return the PNGs of a folder as BGRA, each cropped to what is opaque in it."""
    paths = list_files(folder, ['.png']) if folder.is_dir() else []
    if not paths:
        raise InputError(f'{folder} is no folder of PNG files: name one that holds the cut-outs')
    cut_outs = []
    for path in paths:
        with (
            blamed_on(path),
            opened_picture(io.BytesIO(path.read_bytes()), is_frame=False) as picture,
        ):
            bgra = cv2.cvtColor(np.asarray(picture.convert('RGBA')), cv2.COLOR_RGBA2BGRA)
            x, y, width, height = cv2.boundingRect((bgra[..., 3] > 127).view(np.uint8))
            if not width:
                raise InputError('the cut-out is all transparent: remove it')
        cut_outs.append(bgra[y : y + height, x : x + width])
    return cut_outs


def with_thing(
    bgr: np.ndarray, truth: np.ndarray, cut_out: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the frame with the thing on its near ground, and where the thing's lowest third is.

    None is returned if no place can be found for it.
    """
    rows, columns = truth.shape
    scale = min(rng.uniform(0.15, 0.45) * rows / len(cut_out), columns / 3 / cut_out.shape[1])
    width, height = (max(round(scale * side), 3) for side in cut_out.shape[1::-1])
    for _ in range(_TRIES):
        foot, left = int(rng.uniform(0.62, 0.9) * rows), rng.integers(columns - width)
        if (truth[foot, left : left + width] == GROUND).all():
            break
    else:
        return None
    window = np.s_[foot - height : foot, left : left + width]
    thing = cv2.resize(cut_out, (width, height), interpolation=cv2.INTER_AREA)
    alpha, pasted = np.zeros(truth.shape, np.float32), bgr.copy()
    alpha[window] = thing[..., 3] / 255
    lowest = alpha > 0.5
    lowest[: foot - height // 3] = False
    alpha = cv2.GaussianBlur(alpha, (3, 3), 1)[window][..., None]
    lit = (thing[..., :3] * np.clip(bgr.mean() / 110, 0.4, 1.2)).clip(0, 255)
    pasted[window] = np.rint(alpha * lit + (1 - alpha) * bgr[window])
    jpeg = cv2.imencode('.jpg', pasted, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
    return (np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), lowest) if lowest.any() else None
