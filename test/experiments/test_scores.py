import math

import numpy as np
import pytest

from terrain_al.experiments.operator import answer_from
from terrain_al.experiments.scores import Confusion, Reliability
from terrain_al.images.windows import Box

TRUTH = np.uint8([[1, 1, 1, 1, 2, 2, 3, 3, 0]])
MASK = np.uint8([[1, 1, 0, 2, 1, 0, 1, 2, 1]])


def test_miou_counts_unknown_as_obstacle_and_leaves_out_sky_and_unlabelled_pixels():
    confusion = Confusion()
    assert math.isnan(confusion.miou)
    confusion.add(MASK, TRUTH)
    assert (confusion.miou, confusion.sky) == pytest.approx((100 * (2 / 5 + 1 / 4) / 2, 50))


def test_reliability_counts_wrong_and_right_verdicts_by_confidence():
    reliability = Reliability()
    reliability.add(MASK, np.uint8([[255, 40, 0, 40, 5, 0, 9, 9, 9]]), TRUTH)
    assert reliability.counts[[0, 1, 7]].tolist() == [[1, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize(
    ('values', 'word'),
    [
        ([1] * 7 + [2] * 3, 'ground'),
        ([1] * 6 + [0] * 4, 'unknown'),
        ([2, 3] * 4 + [1] * 2, 'obstacle'),
    ],
)
def test_the_scripted_operator_needs_70_percent_of_a_window(values, word):
    assert answer_from(np.uint8([values]), Box(0, 0, 10, 1)) == word
