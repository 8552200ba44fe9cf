import itertools

import cv2
import numpy as np
import pytest

from terrain_al import Config
from terrain_al.experiments import protocol
from terrain_al.experiments.evaluate import figures_of, mean_of
from terrain_al.experiments.operator import answer
from terrain_al.experiments.patches import find_square
from terrain_al.images.sizes import resize_mask
from terrain_al.logs.log import LogFrame
from terrain_al.logs.reader import open_log


@pytest.fixture(scope='module')
def scenes(data):
    names = 'park', 'gravel', 'autumn', 'dusk', 'mixed'
    return {name: list(open_log(data / 'ycor' / name)) for name in names}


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


def test_the_default_stays_accurate_and_safe_on_the_real_scenes(scenes):
    """Three seeds, so the bounds lie below the published means by what three can stray."""
    runs = [
        protocol.field_protocol(scene, Config(seed=seed), (25, 50))
        for scene in scenes.values()
        for seed in range(3)
    ]
    mean = mean_of([figures_of(run) for run in runs])
    assert mean['mIoU 25'] > 76 and mean['mIoU 50'] > 80
    assert mean['intruder'] > 90 and mean['stranger'] > 95.5
    assert mean['clear'] > 90 and mean['sky'] < 2
    wrong, right = sum(run.reliability.counts for run in runs)[:5].T
    assert (np.diff(right / (wrong + right)) > 0).all()


def test_new_terrain_is_noticed_and_learnt_without_forgetting_the_old(scenes):
    pairs = itertools.pairwise(scenes.values())
    change = mean_of([protocol.change_protocol(old, new, Config()) for old, new in pairs])
    assert (change['false alarm'], change['noticed'], change['asked first']) == (0, 100, 100)
    assert change['new, against fresh'] > -2 and change['old, against before'] > -3


@pytest.mark.parametrize(('value', 'word', 'share'), [(1, 'ground', 0.6), (2, 'obstacle', 0.8)])
def test_one_tap_corrects_most_wrong_spots(scenes, value, word, share):
    session, corrected = taught(scenes['autumn']), []
    for frame in protocol.held_out_frames(scenes['autumn']):
        wrong = (frame.truth == value) & (session.segment(frame.bgr).mask == 3 - value)
        depth = cv2.distanceTransform(np.pad(wrong, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        _, deepest, _, (x, y) = cv2.minMaxLoc(depth)
        if deepest > 16:
            session.teach(frame.bgr, x, y, word)
            corrected.append(session.segment(frame.bgr).mask[y, x] == value)
            session.undo()
    assert len(corrected) >= 5 and np.mean(corrected) >= share


def test_an_obstacle_that_fills_the_view_is_not_ground_at_its_foot(scenes):
    rng, shares = np.random.default_rng(0), []
    for scene in scenes.values():
        model = taught(scene).model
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
