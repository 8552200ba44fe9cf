"""The features of Gu and Jin: RGB histograms of a window."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from terrain_al.features.describer import Describer, Examples, FeatureGrid, places_of, squares
from terrain_al.images.sizes import as_picture
from terrain_al.images.windows import Box

WINDOW = 16
BINS = 5

BIN_OF = np.arange(256) * BINS // 256
_NAMES = tuple(f'{channel} bin {n}' for channel in ('red', 'green', 'blue') for n in range(BINS))


def window_histograms(bgr: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Return the (n, 15) share of each window's pixels in each bin of R, G and B.

    `xs` and `ys` are the top left corners of the 16x16 windows.
    """
    views = np.lib.stride_tricks.sliding_window_view(bgr[..., ::-1], (WINDOW, WINDOW), (0, 1))
    bins = BIN_OF[views[ys, xs]].reshape(-1, WINDOW * WINDOW)
    bins += BINS * np.arange(len(bins))[:, None]
    counts = np.bincount(bins.ravel(), minlength=BINS * len(bins))
    return counts.reshape(-1, 3 * BINS) / (WINDOW * WINDOW)


@dataclasses.dataclass(frozen=True)
class Histograms(Describer):
    """Tiles the kept picture with 16x16 windows."""

    version = 'histograms 2'
    sizes = (len(_NAMES), 0)

    def side(self, shape: tuple[int, ...]) -> int:
        return WINDOW

    def boxes(self, shape: tuple[int, ...]) -> np.ndarray:
        tops, lefts = WINDOW * np.indices((shape[0] // WINDOW, shape[1] // WINDOW)).reshape(2, -1)
        return squares(lefts, tops, WINDOW)

    def examples(self, picture: np.ndarray, boxes: Sequence[Box]) -> Examples:
        windows = [Box.around(*box.centre, WINDOW, picture.shape) for box in boxes]
        descriptors = window_histograms(picture, *np.array(windows).T[:2])
        return Examples(descriptors, places_of(boxes, picture.shape), np.zeros((len(boxes), 0)))

    def _describe(self, bgr: np.ndarray) -> FeatureGrid:
        picture = as_picture(bgr)
        descriptors = window_histograms(picture, *self.boxes(picture.shape).T[:2])
        planes = descriptors.T.reshape(len(_NAMES), len(picture) // WINDOW, -1)
        return FeatureGrid(_NAMES, planes, np.zeros(0), planes[:0])
