"""The colour of each cell: its mean, and a small histogram.

Both are taken on the logarithm of the pixels, and against the frame's usual colour. A new exposure
or white balance adds a constant there, which the comparison takes out again. The hue is also given
as it is, since a surface that fills the view would otherwise have none.
"""

import cv2
import numpy as np

from terrain_al.images.sizes import resize

HUES = ('red', 'blue')
MEANS = ('relative light', 'relative red', 'relative blue')
BINS = tuple(f'{name} bin' for name in ('dark', 'green', 'yellow', 'bright', 'red', 'blue'))

# From log blue, green and red to light, red against green, and blue against yellow.
_OPPONENTS = np.array([[0.114, 0.587, 0.299], [0, -1, 1], [1, -0.5, -0.5]], np.float32)
_BIN_WIDTHS = np.array([0.7, 0.1, 0.15], np.float32)  # 1.5 usual spreads, outdoors.
_IN_BINS = _OPPONENTS / _BIN_WIDTHS[:, None]
_LEVELS = np.arange(256, dtype=np.float32)


def colour_planes(bgr: np.ndarray, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the planes of HUES, MEANS and BINS, and the frame's usual hue. Colours are in bins.

    A channel has three triangular bins around its usual value; the middle one holds the rest.
    """
    pixels = resize(bgr, 4 * columns, 4 * rows)
    # The offset keeps noise in the shadows from counting as colour, and follows the exposure.
    offset = 2 + 0.1 * sum(cv2.mean(pixels[2 * rows :: 4])) / 3
    logs = cv2.LUT(pixels, np.log(_LEVELS + np.float32(offset)))
    means = cv2.transform(resize(logs, columns, rows), _IN_BINS)
    lower = means[rows // 2 :].reshape(-1, 3)
    usual = np.partition(lower, len(lower) // 2, axis=0)[len(lower) // 2]
    steps = cv2.transform(logs, 255 * np.column_stack([_IN_BINS, -usual]))
    # Conversion to uint8 clips to the bin.
    bins = (cv2.addWeighted(steps, sign, steps, 0, 0, dtype=cv2.CV_8U) for sign in (-1, 1))
    shares = (_planes(resize(side, columns, rows)) * np.float32(1 / 255) for side in bins)
    planes = _planes(means)
    return np.concatenate([planes[1:], planes - usual[:, None, None], *shares]), usual[1:]


def _planes(image: np.ndarray) -> np.ndarray:
    return np.array(cv2.split(image))
