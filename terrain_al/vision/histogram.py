"""The features and classifier of Gu and Jin: RGB histograms of a window, and a linear SVM."""

import dataclasses

import cv2
import numpy as np

from terrain_al.vision.frames import as_picture
from terrain_al.vision.model import BOUNDARY, STEPS, Model

WINDOW = 16
BINS = 5

_BIN = np.arange(256) * BINS // 256


def window_histograms(bgr: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Return the (n, 15) share of each window's pixels in each bin of R, G and B.

    `xs` and `ys` are the top left corners of the 16x16 windows.
    """
    views = np.lib.stride_tricks.sliding_window_view(bgr[..., ::-1], (WINDOW, WINDOW), (0, 1))
    bins = _BIN[views[ys, xs]].reshape(-1, WINDOW * WINDOW)
    bins += BINS * np.arange(len(bins))[:, None]
    counts = np.bincount(bins.ravel(), minlength=BINS * len(bins))
    return counts.reshape(-1, 3 * BINS) / (WINDOW * WINDOW)


@dataclasses.dataclass(frozen=True, eq=False)
class HistogramModel(Model):
    """A linear SVM on the histograms of a window at every pixel."""

    weights: np.ndarray
    bias: float
    drivable: bool = dataclasses.field(default=False, kw_only=True)

    ready = True

    def decide(self, descriptors: np.ndarray, summaries: np.ndarray) -> np.ndarray:
        return descriptors @ self.weights + self.bias

    def _score(self, bgr: np.ndarray) -> tuple[np.ndarray, None]:
        # A histogram is a mean over pixels, so its product with the weights is the window's mean
        # of one table look-up per channel.
        table = (self.weights.reshape(3, BINS)[::-1, _BIN] + self.bias / 3) * STEPS
        table = (table + (BOUNDARY - 0.5) / 3).astype(np.float32)
        planes = cv2.split(as_picture(bgr))
        total: np.ndarray = cv2.LUT(planes[0], table[0])
        for plane, values in zip(planes[1:], table[1:], strict=True):
            total += cv2.LUT(plane, values)
        mean = cv2.blur(total, (WINDOW, WINDOW))
        return cv2.addWeighted(mean, 1, mean, 0, 0, dtype=cv2.CV_8U), None
