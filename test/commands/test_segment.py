import shutil

import cv2
import numpy as np
import pytest

from terrain_al import Session
from terrain_al.logs.reader import open_log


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
