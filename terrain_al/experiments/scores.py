"""How a mask is scored against the truth."""

import math
from collections.abc import Sequence

import numpy as np

from terrain_al.classes import GROUND, OBSTACLE, SKY, UNKNOWN

Figures = dict[str, float]


class Confusion:
    """Counts of pixels by true class and by whether they were called ground."""

    def __init__(self) -> None:
        self._all = dict.fromkeys((GROUND, OBSTACLE, SKY), 0)
        self._called_ground = dict(self._all)

    def add(self, mask: np.ndarray, truth: np.ndarray) -> None:
        """Count one frame."""
        ground = mask == GROUND
        for value in self._all:
            here = truth == value
            self._all[value] += int(np.count_nonzero(here))
            self._called_ground[value] += int(np.count_nonzero(here & ground))

    @property
    def miou(self) -> float:
        """The mean of ground and obstacle IoU, in percent; unknown counts as obstacle."""
        ground, obstacle = self._all[GROUND], self._all[OBSTACLE]
        found, invented = self._called_ground[GROUND], self._called_ground[OBSTACLE]
        ground_iou = percent(found, ground + invented)
        return (ground_iou + percent(obstacle - invented, obstacle + ground - found)) / 2

    @property
    def sky(self) -> float:
        """The share of sky called ground, in percent."""
        return percent(self._called_ground[SKY], self._all[SKY])


class Reliability:
    """Counts of pixels called ground or obstacle, and of those called right, by confidence."""

    BAND = 32  # Confidence levels in one row of the table.

    def __init__(self) -> None:
        self.counts = np.zeros((256 // self.BAND, 2), np.int64)  # Wrong, right.

    def add(self, mask: np.ndarray, confidence: np.ndarray, truth: np.ndarray) -> None:
        """Count one frame."""
        judged = (mask != UNKNOWN) & ((truth == GROUND) | (truth == OBSTACLE))
        bins = (confidence // self.BAND * 2 + (mask == truth))[judged]
        self.counts += np.bincount(bins, minlength=self.counts.size).reshape(-1, 2)


def percent(part: float, whole: float) -> float:
    """Return `part` as a percentage of `whole`, or NaN where there was nothing to count."""
    return 100 * part / whole if whole else float('nan')


def spread(values: np.ndarray) -> np.ndarray:
    """Return the sample standard deviation over seeds, which is NaN for a single one."""
    return values.std(axis=0, ddof=1) if len(values) > 1 else values[0] * np.nan


def mean_of(rows: Sequence[Figures]) -> Figures:
    """Return the mean of each figure over the rows that have it."""
    columns = {name: [row[name] for row in rows if not math.isnan(row[name])] for name in rows[0]}
    return {name: percent(sum(values), 100 * len(values)) for name, values in columns.items()}
