import cv2
import numpy as np
import pytest
from support.scene import scene

from terrain_al import InputError, Session

BGR = scene()[0][0]


@pytest.mark.parametrize('scale', [1, 6])
def test_a_stroke_labels_along_its_whole_length_as_one_step(scale):
    session, bgr = Session(), cv2.resize(BGR, None, fx=scale, fy=scale)
    ids = session.teach_stroke(bgr, scale * np.array([(20, 200), (300, 200), (300, 60)]), 'ground')
    pictures = [session.picture(id_) for id_ in ids]
    xs, ys = np.array(
        [np.array([p.x + p.width / 2, p.y + p.height / 2]) * 240 / len(p.bgr) for p in pictures]
    ).T
    assert (np.minimum(abs(ys - 200), abs(xs - 300)) <= 1).all()
    assert xs.min() < 20 + 420 / 4 and ys.min() < 60 + 420 / 4  # Its first and last quarters.
    assert session.undo() == f'took back {len(ids)} labels' and session.labels() == []


def test_a_stroke_that_stays_on_one_spot_makes_one_label():
    assert len(Session().teach_stroke(BGR, [(5, 5)] * 9, 'obstacle')) == 1


@pytest.mark.parametrize(
    ('points', 'cause'),
    [
        (None, 'list of'),
        (np.array(3), 'list of'),
        ([], '1 to 10,000 points'),
        ([(1, 1)] * 10_001, 'not 10,001'),
        ([5, 5], 'two numbers'),
        ([(1, 2, 3)], 'two numbers'),
        ([('1', '2')], 'two numbers'),
        ([(5, 5), (5, 240)], r'\(5, 240\) is outside'),
        ([(np.nan, 5)], 'outside'),
    ],
)
def test_a_bad_stroke_is_refused_and_labels_nothing(points, cause):
    session = Session()
    with pytest.raises(InputError, match=cause):
        session.teach_stroke(BGR, points, 'ground')
    assert session.labels() == []
