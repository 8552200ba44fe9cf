import cv2
import numpy as np
from support.scene import scene

from terrain_al.images.masks import as_answers
from terrain_al.images.painting import painted_windows


def test_each_window_holds_its_own_class_and_none_of_the_other():
    truth = scene()[0][1]
    windows = painted_windows(as_answers(truth), 8)
    assert set(windows.values()) == {1, 2}
    for box, answer in windows.items():
        assert set(np.minimum(box.of(truth), 2).ravel()) - {0} == {answer}


def test_a_thin_stroke_counts_along_its_length_and_a_speck_does_not():
    mask = np.zeros((480, 640), np.uint8)
    cv2.line(mask, (20, 400), (620, 400), 1, 3)
    mask[10, 10] = 2
    windows = painted_windows(mask, 16)
    lefts = sorted(box.x for box in windows)
    assert set(windows.values()) == {1} and lefts[0] < 160 and lefts[-1] > 480
