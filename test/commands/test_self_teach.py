import dataclasses

import cv2
import numpy as np
import pytest
from support.shape import START, ahead, frame_of
from support.survey import MOUNT

from terrain_al import Mount, Session
from terrain_al.logs.log import LogFrame
from terrain_al.logs.world import RoughLog
from terrain_al.simulation.sensors import Lidar

writer = pytest.importorskip('terrain_al.logs.writer', exc_type=Exception)


def bag_of(frames, folder):
    folder.mkdir()
    writer.write_bag(frames, folder, 2)
    return folder


@pytest.mark.parametrize(('option', 'source'), [('', 'depth'), ('none', 'driving')])
def test_a_bag_teaches_with_no_answers(run, tmp_path, option, source):
    bag = bag_of(RoughLog(frames=20, size=(320, 240)), tmp_path / 'bag')
    out = run('teach', bag, '--session', tmp_path / 'own.db', '--self-teach', f'--depth={option}')
    with Session(tmp_path / 'own.db') as session:
        assert session.model.ready and source in {label.source for label in session.labels()}
        assert f'0 ground, 0 obstacle, 0 unknown, and {session.status().own} labels of the' in out


def test_a_folder_of_real_depth_does_too(run, data, tmp_path):
    run('teach', data / 'depth' / 'lab', '--session', tmp_path / 'own.db', '--self-teach')
    with Session(tmp_path / 'own.db') as session:
        assert session.model.ready


def test_a_log_with_nothing_to_answer_from_says_what_it_needs(run, log, tmp_path):
    words = run('teach', log, '--session', tmp_path / 'own.db', '--self-teach', status=1)
    assert 'needs a calibration' in words and not (tmp_path / 'own.db').exists()


@pytest.mark.parametrize('sensor', ['depth', 'points'])
def test_segment_guards_its_masks_and_never_falls_back_on_colour(run, session, tmp_path, sensor):
    box, truth = frame_of(ahead(1.5, 0.3))
    points = Lidar([], ahead(1.5, 0.3), Mount(0.6)).sweep(START, np.random.default_rng(0))
    sensed = {'depth': box.depth} if sensor == 'depth' else {'points': MOUNT.seen(points)}
    frame = LogFrame(box.bgr, lens=box.lens, mount=MOUNT, **sensed)
    bag = bag_of([frame, dataclasses.replace(frame, **{sensor: None})], tmp_path / 'bag')
    run(
        'segment',
        bag,
        '--session',
        session,
        '--out',
        tmp_path / 'masks',
        f'--depth={sensor}',
        '--scan',
    )
    first, second = (cv2.imread(str(tmp_path / 'masks' / f'00000{n}.png'), 0) for n in (0, 1))
    assert (first[truth == 2] == 2).mean() > 0.8 and (first[truth == 1] == 1).mean() > 0.9
    assert not second.any()
