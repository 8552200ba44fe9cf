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
_LEVELS = np.arange(256, dtype=np.float32)


def colour_planes(
    bgr: np.ndarray, columns: int, rows: int, bin_widths: tuple[float, float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the planes of HUES, MEANS and BINS, and the frame's usual hue. Colours are in bins.

    A channel has three triangular bins around its usual value; the middle one holds the rest.
    """
    in_bins = _OPPONENTS / np.array(bin_widths, np.float32)[:, None]
    pixels = resize(bgr, 4 * columns, 4 * rows)
    # The offset keeps noise in the shadows from counting as colour, and follows the exposure.
    offset = 2 + 0.1 * sum(cv2.mean(pixels[2 * rows :: 4])) / 3
    logs = cv2.LUT(pixels, np.log(_LEVELS + np.float32(offset)))
    means = cv2.transform(resize(logs, columns, rows), in_bins)
    lower = means[rows // 2 :].reshape(-1, 3)
    usual = np.partition(lower, len(lower) // 2, axis=0)[len(lower) // 2]
    steps = cv2.transform(logs, 255 * np.column_stack([in_bins, -usual]))
    # Conversion to uint8 clips to the bin.
    bins = (cv2.addWeighted(steps, sign, steps, 0, 0, dtype=cv2.CV_8U) for sign in (-1, 1))
    shares = (_planes(resize(side, columns, rows)) * np.float32(1 / 255) for side in bins)
    planes = _planes(means)
    return np.concatenate([planes[1:], planes - usual[:, None, None], *shares]), usual[1:]


def colour_steps(bgr: np.ndarray, columns: int) -> np.ndarray:
    """Return how sharply the colour changes at the top of each row, in `columns` strips.

    It is the difference, in levels, between the two rows above that line and the two below.
    """
    strips = cv2.blur(cv2.resize(bgr, (columns, len(bgr))), (1, 2), anchor=(0, 0))
    steps = np.zeros(strips.shape[:2], np.uint8)
    cv2.transform(cv2.absdiff(strips[2:], strips[:-2]), np.full((1, 3), 1 / 3), steps[2:])
    return steps


def _planes(image: np.ndarray) -> np.ndarray:
    return np.array(cv2.split(image))
