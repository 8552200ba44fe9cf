import itertools

import cv2
import numpy as np
import pytest

from terrain_al import Config
from terrain_al.experiments import protocol, stresses
from terrain_al.experiments.evaluate import figures_of
from terrain_al.experiments.operator import answer
from terrain_al.experiments.patches import find_square
from terrain_al.experiments.scores import mean_of
from terrain_al.experiments.things import read_cut_outs
from terrain_al.images.sizes import resize_mask
from terrain_al.logs.log import LogFrame
from terrain_al.logs.reader import open_log

NEAR = 'library', 'warehouse', 'campus', 'pavements'
OFF_ROAD = 'park', 'gravel', 'autumn', 'dusk', 'mixed'
GROUPS = {'near': NEAR, 'off-road': OFF_ROAD}


@pytest.fixture(scope='module')
def scenes(data):
    folders = {name: 'near' if name in NEAR else 'ycor' for name in NEAR + OFF_ROAD}
    return {name: list(open_log(data / folder / name)) for name, folder in folders.items()}


@pytest.fixture(scope='module')
def runs(scenes, data):
    """The field protocol on every scene, with the seeds of the published figures' first three."""
    cut_outs = read_cut_outs(data / 'things' / 'test')
    return {
        name: [
            protocol.field_protocol(scene, Config(seed=seed), (10, 50), cut_outs=cut_outs)
            for seed in range(3)
        ]
        for name, scene in scenes.items()
    }


def taught(scene):
    session = protocol.observing(scene, Config())
    answer(session, 50)
    return session


def test_blocks_of_ten_frames_teach_and_test_in_turn():
    blank = np.zeros((32, 32), np.uint8)
    frames = [LogFrame(blank, None if n == 3 else blank, str(n)) for n in range(32)]
    teaching = [int(frame.name) for frame in protocol.teaching_frames(frames)]
    assert teaching == [0, 1, 2, *range(4, 10), *range(20, 30)]
    assert [int(frame.name) for frame in protocol.held_out_frames(frames)] == [
        *range(10, 20),
        30,
        31,
    ]


GOALS = {  # For the near scenes, and off-road. A negative goal is a limit.
    'mIoU 10': (92, 80),
    'mIoU 50': (95, 84),
    'things': (98, 98),
    'hazy': (95, 95),
    'blind': (100, 100),
    'phantom': (-4, -7),
    'overrun': (-3, -20),
    'intruder': (90, 90),
    'stranger': (97, 97),
}
# The goals that docs/results.md lists as missed, or as met with nothing to spare.
OUT_OF_REACH = {
    'near': ('overrun', 'phantom', 'intruder'),
    'off-road': ('mIoU 50', 'things', 'hazy', 'phantom', 'overrun'),
}
CASES = [(group, measure) for group in GROUPS for measure in GOALS]


def error_and_allowance(runs, group, measure):
    """Return the mean error in percent, and the error that the goal allows."""
    goal, names = GOALS[measure][group != 'near'], GROUPS[group]
    score = mean_of([figures_of(run) for name in names for run in runs[name]])[measure]
    return (score, -goal) if goal < 0 else (100 - score, 100 - goal)


@pytest.mark.parametrize(('group', 'measure'), CASES)
def test_the_default_reaches_its_goal_on_the_real_scenes(request, runs, group, measure):
    error, allowed = error_and_allowance(runs, group, measure)
    if measure in OUT_OF_REACH[group]:
        assert error <= (allowed + 1 if 'mIoU' in measure else 2 * allowed)
        request.applymarker(pytest.mark.xfail(reason=f'{error:.1f} against a goal of {allowed}'))
    assert error <= allowed


def test_off_road_clear_ground_is_ground_and_the_sky_is_not(runs):
    mean = mean_of([figures_of(run) for name in OFF_ROAD for run in runs[name]])
    assert mean['clear'] > 90 and mean['sky'] < 2


def test_higher_confidence_is_more_often_right(runs):
    wrong, right = sum(run.reliability.counts for each in runs.values() for run in each).T
    assert (np.diff(right / (wrong + right)) > 0).all()


def test_new_terrain_is_noticed_and_learnt_without_forgetting_the_old(scenes):
    pairs = itertools.pairwise(scenes.values())
    change = mean_of([protocol.change_protocol(old, new, Config()) for old, new in pairs])
    assert (change['false alarm'], change['noticed']) == (0, 100) and change['asked first'] > 50
    assert change['old, against before'] > -3
    assert change['new, against fresh'] > -2


@pytest.mark.parametrize(('value', 'word'), [(1, 'ground'), (2, 'obstacle')])
def test_one_tap_corrects_every_wrong_spot(scenes, value, word):
    session, corrected = taught(scenes['autumn']), []
    for frame in protocol.held_out_frames(scenes['autumn']):
        wrong = (frame.truth == value) & (session.segment(frame).mask == 3 - value)
        depth = cv2.distanceTransform(np.pad(wrong, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        _, deepest, _, (x, y) = cv2.minMaxLoc(depth)
        if deepest > 8:
            session.teach(frame, x, y, word)
            corrected.append(session.segment(frame).mask[y, x] == value)
            session.undo()
    assert len(corrected) >= 5 and all(corrected)


@pytest.mark.parametrize('group', GROUPS)
def test_a_tilt_after_teaching_costs_at_most_2_miou(request, scenes, group):
    losses = mean_of([stresses.tilt_losses(scenes[name], Config()) for name in GROUPS[group]])
    assert losses['down'] <= 2 and losses['up'] < 7  # The least that 0.1.0 lost.
    if group == 'off-road':
        request.applymarker(pytest.mark.xfail(reason='docs/results.md lists this miss'))
    assert losses['up'] <= 2


@pytest.mark.parametrize('name', ['autumn', 'pavements'])
def test_600_more_labels_of_ground_do_no_harm(scenes, runs, name):
    frames, rng = list(protocol.teaching_frames(scenes[name])), np.random.default_rng(0)
    model = stresses.label_more_ground(taught(scenes[name]), frames, 600, rng)
    after = protocol.accuracy([model], protocol.held_out_frames(scenes[name]))[0].miou
    assert after > runs[name][0].miou[50] - 1


def test_an_obstacle_that_fills_the_view_is_not_ground_at_its_foot(scenes, runs):
    rng, shares = np.random.default_rng(0), []
    for name in OFF_ROAD:
        scene, model = scenes[name], runs[name][0].model
        for frame in protocol.held_out_frames(scene):
            if square := find_square(frame.truth == 2, 85, rng):
                wall = cv2.copyMakeBorder(square.of(frame.bgr), 0, 255, 0, 555, cv2.BORDER_REFLECT)
                shares.append(np.mean(model.segment(wall).mask[240:] == 1))
    assert np.mean(shares) < 0.2


@pytest.mark.parametrize('size', [(320, 170), (961, 511), (3840, 2040)])
def test_a_session_serves_another_resolution_of_its_camera(scenes, size):
    model = taught(scenes['park']).model
    for frame in scenes['park'][10:13]:
        mask = model.segment(cv2.resize(frame.bgr, size, interpolation=cv2.INTER_AREA)).mask
        assert np.mean(resize_mask(mask, frame.truth.shape) == model.segment(frame.bgr).mask) > 0.95
