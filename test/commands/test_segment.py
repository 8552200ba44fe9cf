import shutil

import cv2
import numpy as np
import pytest
from support.logs import write_folder
from support.survey import LENS, MOUNT, box

from terrain_al import Session
from terrain_al.classes import CLASSES, OBSTACLE
from terrain_al.geometry.pose import Pose
from terrain_al.logs.log import LogFrame
from terrain_al.logs.reader import open_log
from terrain_al.simulation.render import Renderer


@pytest.mark.parametrize('jobs', [1, 4])
def test_each_frame_gets_the_sessions_mask_while_a_node_holds_it(run, log, session, tmp_path, jobs):
    (log / 'images/0001.png').rename(log / 'images/vue 1.5 é.PNG')
    (log / 'masks/0000.png').write_bytes(b'not needed')
    out = tmp_path / 'out'
    with Session(session) as node:
        run('segment', log, '--session', session, '--out', out, '--jobs', jobs)
        masks = {f'{f.name}.png': node.segment(f.bgr).mask for f in open_log(log, masks=False)}
    assert 'vue 1.5 é.png' in masks
    assert {path.name for path in out.iterdir()} == masks.keys()
    for name, mask in masks.items():
        assert np.array_equal(cv2.imread(str(out / name), cv2.IMREAD_UNCHANGED), mask)


def test_overlays_go_apart_and_the_session_is_not_written(run, log, session, tmp_path):
    before = session.read_bytes()
    run('segment', log, '--session', session, '--out', tmp_path / 'o', '--overlays', '--svm-c', 2)
    assert [frame.bgr.shape for frame in open_log(tmp_path / 'o/overlays')] == [(240, 320, 3)] * 12
    assert session.read_bytes() == before


def test_untrusted_frames_are_counted(run, log, session, tmp_path, caplog):
    cv2.imwrite(str(log / 'images/0000.png'), np.zeros((240, 320, 3), np.uint8))
    run('segment', log, '--session', session, '--out', tmp_path / 'out')
    assert not cv2.imread(str(tmp_path / 'out/0000.png')).any()
    assert '1 of the masks' in caplog.text


def test_a_missing_or_untaught_session_is_refused(run, log, tmp_path):
    words = 'segment', log, '--session', tmp_path / 's.db', '--out', tmp_path / 'out'
    assert 'no session file' in run(*words, status=1)
    assert not (tmp_path / 's.db').exists()
    Session(tmp_path / 's.db').close()
    assert 'both ground and obstacle' in run(*words, status=1)
    assert not (tmp_path / 'out').exists()


def test_a_failure_can_be_retried_but_a_success_is_not_overwritten(run, log, session, tmp_path):
    words = 'segment', log, '--session', session, '--out', tmp_path / 'out'
    (log / 'images/0007.png').write_bytes(b'damaged')
    assert '0007.png' in run(*words, status=1)
    shutil.copy(log / 'images/0006.png', log / 'images/0007.png')
    assert 'Wrote 12 masks' in run(*words)
    assert 'not an empty folder' in run(*words, status=1)


@pytest.mark.parametrize('kind', ['bag', 'folder'])
def test_the_scan_is_drawn_from_above_by_a_bags_own_rig_or_by_options(run, session, tmp_path, kind):
    bgr = Renderer([box(2, 1)], LENS).render(Pose(), MOUNT)[0]
    frames, log = (
        [LogFrame(bgr, name=f'{n:06}', lens=LENS, mount=MOUNT) for n in range(2)],
        tmp_path / 'log',
    )
    words = ['segment', log, '--session', session, '--out', tmp_path / 'out', '--scan']
    if kind == 'bag':
        pytest.importorskip('rosbags')
        from terrain_al.logs.writer import write_bag

        log.mkdir()
        write_bag(frames, log, 10)
    else:
        write_folder(log, frames)
        assert '--fov-width' in run(*words, status=1)
        assert '--height' in run(*words, '--fov-width', 80, status=1)
        words += ['--fov-width', 80, '--height', 0.6, '--pitch', 0.2]
    run(*words)
    picture = cv2.imread(str(tmp_path / 'out/overlays/000001.jpg'))
    assert picture.shape == (240, 320 + 240, 3)
    marked = np.linalg.norm(picture[:, 320:] - np.array(CLASSES[OBSTACLE].colour), axis=2) < 110
    ahead, left = (120 - np.array(np.nonzero(marked))) * 4.25 / 120
    assert np.hypot(ahead - 2, left - 1).min() < 0.1
