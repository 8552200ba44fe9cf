import cv2
import numpy as np
import pytest
from support.scene import miou, scene, shown

from terrain_al import Session
from terrain_al.experiments.operator import answer

BGR, TRUTH = scene()[0]
AHEAD = np.s_[170:230, 130:190]
INSIDE = np.s_[185:215, 145:175]


@pytest.fixture(scope='module')
def model():
    return answer(shown(Session()), 40)


def test_open_ground_ahead_is_ground(model):
    assert (TRUTH[AHEAD] == 1).all() and (model.segment(BGR).mask[INSIDE] == 1).all()


@pytest.mark.parametrize('hue', range(0, 180, 20))
def test_a_thing_never_labelled_is_not_ground(model, hue):
    bgr = BGR.copy()
    bgr[AHEAD] = cv2.cvtColor(np.uint8([[[hue, 200, 200]]]), cv2.COLOR_HSV2BGR)
    assert not (model.segment(bgr).mask[INSIDE] == 1).any()


def test_a_view_unlike_all_labels_is_unknown_and_has_no_confidence(model):
    result = model.segment(np.ascontiguousarray(BGR[..., [1, 2, 0]] // (1, 4, 1), np.uint8))
    assert np.mean(result.mask == 0) > 0.9 and not result.confidence[result.mask == 0].any()


def test_ground_in_the_sky_is_not_ground(model):
    bgr = BGR.copy()
    bgr[:40] = BGR[200:]
    assert not (model.segment(bgr).mask[:30] == 1).any()


@pytest.mark.parametrize('gain', [0.6, 1.4, (1.15, 1, 0.87), (0.87, 1, 1.15)])
def test_a_change_of_light_needs_no_new_answers(model, gain):
    lit = [(np.clip(bgr * np.array(gain), 0, 255).astype(np.uint8), t) for bgr, t in scene()]
    assert miou(model, lit) > miou(model) - 3


def test_a_mask_is_the_same_for_any_layout_in_memory(model):
    padded = np.pad(BGR, ((0, 0), (0, 5), (0, 1)))[:, :320, :3]
    for view in padded, np.asfortranarray(BGR), BGR[..., ::-1].copy()[..., ::-1]:
        assert np.array_equal(model.segment(view).mask, model.segment(BGR).mask)


def test_one_mistaken_label_does_not_make_the_sky_ground():
    session = shown(Session())
    answer(session, 40)
    session.teach(BGR, 160, 8, 'ground')
    assert not (session.segment(BGR).mask[:24] == 1).any()
