import cv2
import numpy as np
import pytest
from support.scene import miou, scene, shown

from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.logs.reader import open_log
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import person, wall

BGR, TRUTH = scene()[0]
AHEAD = np.s_[170:230, 130:190]
INSIDE = np.s_[185:215, 145:175]


@pytest.fixture(scope='module')
def model():
    return answer(shown(Session()), 40)


def noisy(image):
    image = np.broadcast_to(image, BGR.shape)
    return np.random.default_rng(0).normal(image, 2).clip(0, 255).astype(np.uint8)


def test_open_ground_ahead_is_ground(model):
    assert (TRUTH[AHEAD] == 1).all() and (model.segment(BGR).mask[INSIDE] == 1).all()


@pytest.mark.parametrize(
    'colour', [*((hue, 200, 200) for hue in range(0, 180, 20)), (0, 0, 20), (0, 0, 128)]
)
def test_a_thing_never_labelled_is_not_ground(model, colour):
    bgr = BGR.copy()
    bgr[AHEAD] = cv2.cvtColor(np.uint8([[colour]]), cv2.COLOR_HSV2BGR)
    assert not (model.segment(bgr).mask[INSIDE] == 1).any()


@pytest.mark.parametrize('left', [140, 151, 162, 173])
def test_a_post_a_hundredth_of_the_frame_wide_is_seen(model, left):
    bgr = cv2.resize(BGR, (640, 480))
    bgr[260:420, 2 * left : 2 * left + 6] = 40, 45, 55
    assert (model.segment(bgr).mask[370:412, 2 * left : 2 * left + 6] != 1).any(1).all()


@pytest.mark.parametrize('foot', [112, 119, 126, 133, 196, 203, 210, 217])
def test_the_edge_of_the_mask_lies_on_a_things_foot(model, foot):
    bgr = BGR.copy()
    bgr[foot - 50 : foot, 135:185] = 50, 70, 150
    lowest = np.flatnonzero((model.segment(bgr).mask[:, 150:170] != 1).all(1)).max()
    # Far off, 5% of the range is a hundredth of the frame. Nearby it is more than a row of 56.
    assert abs(lowest + 1 - foot) <= len(bgr) / (100 if foot < 140 else 56)


SHADING = np.linspace(0.7, 1.1, 320)[:, None]
NOTHING = {
    'grey paper': noisy(130 * SHADING),
    'a hand': noisy(SHADING * (70, 90, 170)),
    'green tape': noisy(SHADING * (40, 140, 60)),
    'a fogged lens': noisy(cv2.GaussianBlur(BGR, (0, 0), 15)),
    'dense fog': noisy(0.05 * BGR + 180),
    'upside down': BGR[::-1, ::-1],
    'the sky': cv2.resize(BGR[:20, 100:200], (320, 240)),
    'a dead lower part': noisy(np.where(np.arange(240)[:, None, None] < 80, BGR, 128)),
}


@pytest.mark.parametrize('name', NOTHING)
def test_a_frame_that_shows_nothing_usable_is_not_trusted(model, name):
    result = model.segment(NOTHING[name])
    assert result.fault and not result.mask.any() and not result.confidence.any()


@pytest.mark.parametrize('level', [0, 255])
def test_a_clipped_region_is_unknown_and_the_rest_is_still_ground(model, level):
    bgr = BGR.copy()
    bgr[170:, :90] = level
    mask = model.segment(bgr).mask
    assert not mask[176:, :84].any() and (mask[INSIDE] == 1).all()


@pytest.mark.parametrize('floor', [(120, 120, 120), (90, 130, 160), (170, 150, 120)])
def test_a_plain_smooth_floor_is_ground(floor):
    light, session = np.linspace(0.8, 1.1, 240)[:, None, None], Session()
    pairs = [(noisy(np.where(t[..., None] == 1, light * floor, bgr)), t) for bgr, t in scene()]
    for pair in pairs:
        session.observe(*pair)
    assert miou(answer(session, 10), pairs) > 92


def test_ground_in_the_sky_is_not_ground(model):
    bgr = BGR.copy()
    bgr[:40] = BGR[200:]
    assert np.mean(model.segment(bgr).mask[:30] == 1) < 0.02  # As for the sky of the real scenes.


@pytest.mark.parametrize('gain', [0.6, 1.4, (1.15, 1, 0.87), (0.87, 1, 1.15)])
def test_a_change_of_light_needs_no_new_answers(model, gain):
    lit = [(np.clip(bgr * np.array(gain), 0, 255).astype(np.uint8), t) for bgr, t in scene()]
    assert miou(model, lit) > miou(model) - 3


def test_ground_unlike_all_labels_is_unknown_and_has_no_confidence(model):
    tinted = cv2.transform(BGR, np.diag([1.8, 0.4, 1.5]))
    result = model.segment(np.where(TRUTH[..., None] == 1, tinted, BGR))
    assert not result.mask[INSIDE].any() and not result.confidence[result.mask == 0].any()


def test_a_mask_is_the_same_for_any_layout_in_memory(model):
    padded = np.pad(BGR, ((0, 0), (0, 5), (0, 1)))[:, :320, :3]
    for view in padded, np.asfortranarray(BGR), BGR[..., ::-1].copy()[..., ::-1]:
        assert np.array_equal(model.segment(view).mask, model.segment(BGR).mask)


def test_one_mistaken_label_does_not_make_the_sky_ground():
    session = shown(Session())
    answer(session, 40)
    session.teach(BGR, 160, 8, 'ground')
    assert not any((session.segment(bgr).mask[:24] == 1).any() for bgr, _ in scene()[1:])


@pytest.mark.parametrize('height', [0.3, 0.6, 1.0])
@pytest.mark.parametrize('solids', [wall(11.65, -4, 4), person(10.6, 0)], ids=['wall', 'person'])
def test_a_frame_with_something_large_close_by_is_still_trusted(model, solids, height):
    lens = Lens.pinhole(320, 240, 1.4)
    assert not model.segment(Renderer(solids, lens).render(Pose(10), Mount(height, 0.2))[0]).fault


def test_a_plain_floor_that_the_network_suspects_is_trusted_once_it_is_labelled(data):
    frames, session = list(open_log(data / 'depth' / 'cabinet')), Session()
    for frame in frames[:4]:
        session.teach(frame, 320, 130, 'obstacle')
        session.teach_stroke(frame, [(60, 440), (580, 440)], 'ground')
    suspected = [frame for frame in frames if session.blank_model.fault(frame)]
    assert suspected and not session.segment(suspected[0]).fault
    assert session.segment(noisy(cv2.mean(frames[0].bgr[400:])[:3] * SHADING)).fault
