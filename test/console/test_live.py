import weakref

import numpy as np
import pytest
from support.console import world

from terrain_al import Frame, InputError
from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.console import api, live
from terrain_al.console.live import Live
from terrain_al.model.base import Segmentation


def show(view, shape=(48, 64), value=GROUND):
    frame = Frame(np.full((*shape, 3), 128, np.uint8))
    view.show(frame, Segmentation(np.full(shape, value, np.uint8)), live.own_optics)
    return view.newest['']


def test_while_nobody_watches_only_the_newest_frame_is_held_and_nothing_is_drawn():
    view = Live()
    first = weakref.ref(show(view).frame.bgr)
    assert 'confidence' not in vars(show(view).segmentation)
    assert first() is None


def test_one_operators_held_frame_outlasts_anothers_stream():
    view = Live()
    held, passing = show(view), []
    view.keep('pondering', 0, held)
    for _ in range(100):
        passing.append(show(view).number)
        view.keep('watching', passing[-1] - 1, view.newest[''])
    assert view.frame(held.number) is held.frame
    assert view.frame(passing[-2]) is not view.frame(passing[-1])
    with pytest.raises(InputError, match='no longer kept'):
        view.frame(passing[-3])


@pytest.mark.parametrize(('shape', 'kept'), [((48, 64), live.MAX_VIEWERS), ((2160, 3840), 2)])
def test_kept_frames_are_bounded_in_number_and_in_bytes(shape, kept):
    view, frames = Live(), []
    for viewer in range(kept + 3):
        frames.append(weakref.ref(show(view, shape).frame.bgr))
        view.keep(str(viewer), 0, view.newest[''])
    assert [frame() is not None for frame in frames] == [False] * 3 + [True] * kept


def test_obstacles_differ_from_ground_in_pattern_as_well_as_colour():
    ground, obstacle = (show(Live(), value=value).draw('mask') for value in (GROUND, OBSTACLE))
    assert np.ptp(ground.mean(axis=2)) == 0
    assert np.ptp(obstacle.mean(axis=2)) > 50


@pytest.mark.parametrize('name', ['mask', 'doubt'])
def test_a_large_frame_is_sent_small(name):
    assert show(Live(), (2160, 3840)).draw(name).shape == (360, 640, 3)


def test_a_slow_viewer_gets_the_newest_frame_and_no_backlog(served, monkeypatch):
    monkeypatch.setattr(api, 'HEARTBEAT_S', 0.2)
    for frame in world():
        served.show(frame.bgr)
    assert served.live().headers['X-Frame'] == str(len(world()))
    assert served.live(after=len(world())).status == 204


def test_the_state_tells_of_a_missing_covered_or_stopped_camera(served, monkeypatch):
    assert served.state()['camera'] == 'none'
    served.show(np.zeros((480, 640, 3), np.uint8))
    monkeypatch.setattr(live, 'STALE_S', 600)
    assert served.state()['camera'] == 'live'
    assert 'black' in served.state()['fault']
    monkeypatch.setattr(live, 'STALE_S', 0)
    assert (served.state()['camera'], served.state()['fault']) == ('stale', '')
