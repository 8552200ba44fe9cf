import dataclasses
import json

import cv2
import numpy as np
import pytest
from support.shape import ALL_GROUND, ahead, frame_of
from support.survey import MOUNT, towards

from terrain_al import Frame, InputError, Lens, Mount, Shaper
from terrain_al.logs.reader import open_log
from terrain_al.simulation.terrain import LEVEL

BOX, _ = frame_of(ahead(1.5, 0.1))


def range_with(**changes):
    return towards(Shaper().shape(dataclasses.replace(BOX, **changes)).relief.ends(ALL_GROUND))


@pytest.mark.parametrize('size', [(160, 120), (424, 318), (1280, 960)])
def test_depth_of_another_size_gives_the_same_range(size):
    depth = cv2.resize(BOX.depth, size, interpolation=cv2.INTER_NEAREST_EXACT)
    assert range_with(depth=depth) == pytest.approx(1.5, abs=0.05)


@pytest.mark.parametrize('none', [np.nan, np.inf, -np.inf, 65.535])
def test_each_way_to_say_no_reading_is_a_hole(none):
    assert range_with(depth=np.where(BOX.depth > 0, BOX.depth, none)) == range_with()


@pytest.mark.parametrize(
    ('changes', 'words'),
    [
        ({'depth': np.zeros((240, 320))}, 'only zeros, NaN'),
        ({'depth': np.full((240, 320), np.nan)}, 'only zeros, NaN'),
        ({'depth': BOX.depth * 1000}, 'its units'),
        ({'depth': np.ones((240, 424))}, 'cannot be registered'),
        ({'depth': np.ones((240, 320), np.uint16)}, 'floats, in metres'),
        ({'depth': None, 'points': np.zeros((0, 3))}, 'no readings'),
        ({'lens': None}, 'calibration'),
        ({'depth': np.ones((240, 320)), 'mount': None}, 'shows no ground'),
    ],
)
def test_depth_that_cannot_be_used_names_the_cause(changes, words):
    with pytest.raises(InputError, match=words):
        range_with(**changes)


def test_a_frame_without_depth_passes_as_it_is():
    frame = Frame(BOX.bgr)
    assert Shaper().shape(frame) is frame


@pytest.mark.parametrize('mount', [MOUNT, Mount(0.25, 0.0, 0.1), Mount(1.4, 0.7, -0.2)])
def test_the_mount_comes_from_the_depth(mount):
    frame = dataclasses.replace(frame_of(ahead(1.5, 0.4), mount=mount)[0], mount=None)
    found = Shaper(placed=Mount(0, x=0.2)).shape(frame).mount
    expected = dataclasses.replace(mount, x=0.2)
    assert dataclasses.astuple(found) == pytest.approx(dataclasses.astuple(expected), abs=0.015)


def test_it_agrees_with_the_true_poses_of_a_real_camera(data):
    shaper = Shaper(handheld=True)
    for frame in open_log(data / 'depth' / 'cabinet'):
        found = shaper.shape(dataclasses.replace(frame, mount=None)).mount
        parts = (dataclasses.astuple(each)[:3] for each in (found, frame.mount))
        assert next(parts) == pytest.approx(next(parts), abs=0.07)


@pytest.mark.parametrize(
    ('given', 'disagrees'), [(MOUNT, False), (Mount(0.45, 0.2), True), (Mount(0.6, -0.2), True)]
)
def test_a_mount_that_disagrees_with_the_depth_is_named(given, disagrees):
    shaper, frame = Shaper(), dataclasses.replace(frame_of(LEVEL)[0], mount=given)
    for _ in range(5):
        shaper.shape(frame)
    assert ('height 0.60, pitch 0.20' in shaper.objection) == disagrees == bool(shaper.objection)


def test_the_robots_own_body_is_no_obstacle():
    depth = BOX.depth.copy()
    depth[200:, 100:220] = 0.3
    frame, body = (
        dataclasses.replace(BOX, depth=depth),
        [[0.3, 0.8], [0.7, 0.8], [0.7, 1], [0.3, 1]],
    )
    ends = Shaper(body=json.dumps(body)).shape(frame).relief.ends(ALL_GROUND)
    assert range_with(depth=depth) < 0.4 and towards(ends) == pytest.approx(1.5, abs=0.05)


@pytest.mark.parametrize(
    ('model', 'distortion'), [('plumb_bob', (-0.2, 0.05, 0, 0)), ('equidistant', (0.02, 0, 0, 0))]
)
def test_points_land_on_the_pixels_that_look_at_them(model, distortion):
    lens = Lens(320, 240, 250, 250, 159.5, 119.5, model, distortion)
    found = lens.pixels(3 * lens.rays()[[8, 120, 232], [16, 160, 304]])
    assert found == pytest.approx(np.array([[16, 8], [160, 120], [304, 232]]), abs=0.3)
