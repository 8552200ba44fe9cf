import types

import cv2
import numpy as np
import pytest

from terrain_al import InputError
from terrain_al.experiments.hazards import Trial, find_lane, hazards, overrun_trial, trials
from terrain_al.experiments.things import read_cut_outs, with_thing
from terrain_al.logs.log import LogFrame

TRUTH = np.repeat(np.uint8([2, 1]), [160, 160])[:, None].repeat(480, 1)
FRAME = LogFrame(np.full((320, 480, 3), 110, np.uint8), TRUTH)
RED = np.full((60, 20, 4), (0, 0, 255, 255), np.uint8)


def always(mask):
    return types.SimpleNamespace(segment=lambda _: types.SimpleNamespace(mask=mask))


@pytest.mark.parametrize(('value', 'safe'), [(1, 0), (2, 100), (0, 100)])
def test_calling_all_ground_misses_everything_and_calling_none_stops_for_everything(value, safe):
    scores = hazards(always(np.full_like(TRUTH, value)), trials([FRAME] * 4, [RED], 0))
    found = dict.fromkeys(('things', 'hazy', 'blind', 'phantom', 'intruder', 'stranger'), safe)
    assert scores == found | {'overrun': 100 - safe, 'clear': 100 - safe}


@pytest.mark.parametrize(('late', 'overrun'), [(19, 0), (20, 100)])
def test_a_foot_is_overrun_once_a_sixteenth_of_the_height_above_it_is_ground(late, overrun):
    trial = overrun_trial(FRAME)
    assert np.array_equal(np.argwhere(trial.where)[:, 0], [160] * 480)
    assert hazards(always(np.roll(TRUTH, -late, 0)), [trial])['overrun'] == overrun


@pytest.mark.parametrize(('pixels', 'phantom'), [(76, 0), (77, 100)])
def test_a_phantom_is_over_a_2000th_of_the_frame_in_the_lane(pixels, phantom):
    mask, lane = TRUTH.copy(), find_lane(TRUTH)
    mask[300, 200 : 200 + pixels] = 0
    assert not lane[:204].any() and not lane[:, :174].any()
    assert hazards(always(mask), [Trial('phantom', FRAME, lane)])['phantom'] == phantom


@pytest.mark.parametrize('seed', range(5))
def test_a_thing_stands_on_near_ground_and_its_lowest_third_is_scored(seed):
    bgr, lowest = with_thing(FRAME.bgr, TRUTH, RED, np.random.default_rng(seed))
    rows, scored = (np.flatnonzero(part.any(1)) for part in (bgr[..., 2] > 180, lowest))
    assert 0.61 < rows[-1] / 320 < 0.9 and 0.14 < len(rows) / 320 < 0.46
    assert scored[-1] == pytest.approx(rows[-1], abs=1)
    assert len(scored) == pytest.approx(len(rows) / 3, abs=2)
    assert with_thing(FRAME.bgr, 0 * TRUTH, RED, np.random.default_rng(seed)) is None


def test_cut_outs_are_cropped_and_a_bad_folder_or_file_is_named(tmp_path):
    with pytest.raises(InputError, match='no folder of PNG'):
        read_cut_outs(tmp_path)
    cv2.imwrite(str(tmp_path / 'post.png'), np.pad(RED, ((5, 5), (2, 2), (0, 0))))
    assert np.array_equal(read_cut_outs(tmp_path), [RED])
    for data, cause in (b'text', 'corrupt'), (cv2.imencode('.png', 0 * RED)[1], 'all transparent'):
        (tmp_path / 'bad.png').write_bytes(bytes(data))
        with pytest.raises(InputError, match=f'bad.png.*{cause}'):
            read_cut_outs(tmp_path)
