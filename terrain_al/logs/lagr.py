"""A folder of Procopio's labelled DARPA LAGR frames, one MATLAB file each."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from scipy.io import loadmat, whosmat

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.errors import InputError
from terrain_al.images.memory import rule_out_memory
from terrain_al.images.sizes import check_size
from terrain_al.logs.files import blamed_on, by_stem
from terrain_al.logs.log import Log, LogFrame

IMAGE, MASK = 'im_rgb', 'manual_human_labeling_mask'
_CLASSES = np.array([GROUND, OBSTACLE, UNKNOWN], np.uint8)  # Indexed by LAGR's value.


class LagrLog(Log):
    """Files that hold `im_rgb`, and perhaps a mask, both stored transposed."""

    def __init__(self, name: str, paths: list[Path], *, masks: bool = True) -> None:
        self.name = name
        self._paths = list(by_stem(paths).values())
        self.labelled = masks and any(MASK in _shapes(path) for path in paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[LogFrame]:
        return map(self._frame, self._paths)

    def _frame(self, path: Path) -> LogFrame:
        shapes = _shapes(path)
        names = [IMAGE, MASK] if self.labelled and MASK in shapes else [IMAGE]
        with _opened(path) as file:
            _check_shapes({name: shapes.get(name, ()) for name in names})
            arrays = loadmat(file, variable_names=names)
            truth = _truth(arrays[MASK]) if MASK in names else None
            return LogFrame(_bgr(arrays[IMAGE]), truth, path.stem)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    with blamed_on(path), path.open('rb') as file:
        try:
            yield file
        except InputError:
            raise
        except NotImplementedError:
            raise InputError("this is a MATLAB 7.3 file: save it again with '-v7'") from None
        except Exception as error:  # SciPy raises a different kind for each place of damage.
            rule_out_memory(error)
            raise InputError(
                f'the MATLAB file is damaged or truncated ({error!s:.80}): '
                'copy it again, or remove it'
            ) from None


def _shapes(path: Path) -> dict[str, tuple[int, ...]]:
    with _opened(path) as file:
        return {name: shape for name, shape, _ in whosmat(file)}


def _check_shapes(shapes: dict[str, tuple[int, ...]]) -> None:
    image = shapes[IMAGE]
    if image[2:] != (3,):
        raise InputError(f'it has no {IMAGE} of shape (width, height, 3): remove it from the log')
    check_size(*image[:2])
    if shapes.get(MASK, image[:2]) != image[:2]:
        raise InputError(f'{MASK} is {shapes[MASK]} and {IMAGE} is {image}: save them at one size')


def _bgr(rgb: np.ndarray) -> np.ndarray:
    if rgb.dtype != np.uint8:
        # MATLAB's images are doubles up to 1 or integers of full range, but casts of 0-255 abound.
        low, high = rgb.min(), rgb.max()
        top = 1 if rgb.dtype.kind == 'f' and high <= 1 else 255 if high <= 255 else 65535
        if not 0 <= low <= high <= top:
            raise InputError(f'{IMAGE} runs from {low} to {high}: save it as uint8')
        rgb = np.rint(rgb * (255 / top)).astype(np.uint8)
    # MATLAB stores columns first, so the transpose is three planes in OpenCV's row order.
    return cv2.merge(list(rgb.T[::-1]))


def _truth(mask: np.ndarray) -> np.ndarray:
    # Not ==, which in old NumPy answers False when memory runs out.
    if not (np.equal(mask, 0) | np.equal(mask, 1) | np.equal(mask, 2)).all():
        raise InputError(f'{MASK} has other values: use 0 ground, 1 obstacle and 2 unknown')
    return _CLASSES.take(mask.T.astype(np.uint8))
