import numpy as np
import pytest

from terrain_al.classes import CLASSES
from terrain_al.images.drawing import crop, doubt_view, overlay, query_card
from terrain_al.images.windows import Picture

GREY = np.full((120, 160, 3), 100, np.uint8)


def test_each_class_has_its_tint():
    tinted = overlay(GREY[:1, :3], np.uint8([[0, 1, 2]]))[0]
    assert tinted == pytest.approx(
        62 + 0.38 * np.array([CLASSES[v].colour for v in range(3)]), abs=1
    )


def test_unknown_sky_is_grey_and_not_the_blue_of_ground():
    assert np.ptp(overlay(np.uint8([[[250, 170, 110]]]), np.uint8([[0]]))) == 0


def test_only_doubt_glows():
    unsure, sure = doubt_view(GREY[:1, :2], np.uint8([[0, 255]]))[0]
    assert np.ptp(unsure) > 150 and np.ptp(sure) == 0


@pytest.mark.parametrize(('x', 'y'), [(0, 0), (70, 50), (152, 112)])
def test_the_mark_leaves_the_window_itself_in_sight(x, y):
    bgr = GREY.copy()
    bgr[y : y + 8, x : x + 8] = 0, 0, 255
    zoomed = crop(Picture(bgr, x, y, 8, 8), 200)
    assert np.mean(zoomed[..., 1:] @ (-1, 1) > 127) == pytest.approx(1 / 25, rel=0.15)
    assert (zoomed == (0, 255, 255)).all(2).any()


def test_a_card_shows_its_id():
    first, second = (query_card(Picture(GREY, 70, 50, 8, 8), id_) for id_ in (1, 2))
    assert (first[:44] != second[:44]).any() and np.array_equal(first[44:], second[44:])
