import re
import shutil
import signal
import subprocess
import sys
import urllib.request

import cv2
import numpy as np
import pytest

from terrain_al import Config, Session
from terrain_al.experiments.scores import Confusion
from terrain_al.logs.reader import open_log


def miou(path, log):
    confusion = Confusion()
    with Session(path, read_only=True) as session:
        for frame in open_log(log):
            confusion.add(session.segment(frame.bgr).mask, frame.truth)
    return confusion.miou


def labels_of(path):
    with Session(path, read_only=True) as session:
        return [(label.id, label.answer) for label in session.labels()]


def test_the_oracle_teaches_a_good_model(session, log):
    assert len(labels_of(session)) == 30
    assert miou(session, log) > 70


def test_teaching_again_adds_to_the_session(run, session, log):
    before = labels_of(session)
    assert 'Added 4 labels' in run('teach', log, '--session', session, '--oracle', '--labels', 4)
    assert labels_of(session)[:30] == before


def test_painted_masks_build_a_session_and_repeating_them_adds_nothing(run, log, tmp_path):
    for path in sorted((log / 'masks').iterdir())[3:]:
        path.unlink()
    words = 'teach', log, '--session', tmp_path / 'new' / 'painted.db', '--masks'
    run(*words)
    assert 'Added 0 labels' in run(*words)
    with Session(words[3], read_only=True) as session:
        frame = next(iter(open_log(log)))
        assert np.mean(session.segment(frame.bgr).mask[frame.truth == 1] == 1) > 0.8


def test_a_black_frame_does_not_stop_teaching_from_masks(run, log, tmp_path, caplog):
    cv2.imwrite(str(log / 'images/0000.png'), np.zeros((240, 320, 3), np.uint8))
    run('teach', log, '--session', tmp_path / 's.db', '--masks')
    assert 'frame 0000: no label was taken' in caplog.text
    assert labels_of(tmp_path / 's.db')


def test_a_session_keeps_its_settings_except_those_given(run, log, tmp_path):
    body = '[[0, 0.9], [1, 0.9], [1, 1], [0, 1]]'
    for options, expected in [
        (['--preset', 'paper', '--body', body], Config.paper(body=body)),
        ([], Config.paper(body=body)),
        (['--svm-c', '3'], Config.paper(body=body, svm_c=3)),
        (['--preset', 'default'], Config(body=body)),
    ]:
        run('teach', log, '--session', tmp_path / 's.db', '--oracle', '--labels', 1, *options)
        with Session(tmp_path / 's.db', read_only=True) as session:
            assert session.config == expected


def test_a_failure_leaves_no_empty_session_and_spares_an_old_one(run, log, session, tmp_path):
    (log / 'images/0003.png').write_bytes(b'damaged')
    for path in tmp_path / 'new.db', session:
        assert '0003.png' in run('teach', log, '--session', path, '--oracle', status=1)
    assert not (tmp_path / 'new.db').exists()
    assert len(labels_of(session)) == 30


@pytest.mark.parametrize('source', ['--oracle', '--masks'])
def test_a_held_frozen_or_foreign_file_is_left_untouched(run, log, session, source):
    with Session(session) as node:
        assert 'held by another' in run('teach', log, '--session', session, source, status=1)
        node.freeze()
    for path, cause in (session, 'frozen'), (log / 'images/0000.png', 'no session'):
        before = path.read_bytes()
        for options in [], ['--seed', 5]:
            assert cause in run('teach', log, '--session', path, source, *options, status=1)
        assert path.read_bytes() == before


def test_options_that_cannot_work_are_named(run, log, tmp_path):
    words = 'teach', log, '--session', tmp_path / 's.db'
    assert '--oracle' in run(*words, '--labels', 5, status=1)
    shutil.rmtree(log / 'masks')
    assert 'has no masks' in run(*words, '--oracle', status=1)


def test_without_a_source_it_serves_the_console_until_ctrl_c(log, session):
    pytest.importorskip('aiohttp')
    command = [sys.executable, '-m', 'terrain_al', 'teach', log, '--session', session, '--port=0']
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as desk:
        try:
            address = re.search(r'http://127\S+', desk.stdout.readline())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert page.headers.get_content_type() == 'text/html'
        finally:
            desk.send_signal(signal.SIGINT)
        out, err = desk.communicate(timeout=60)
    assert desk.returncode == 0
    assert 'Added 0 labels' in out
    assert 'Traceback' not in err


def test_a_session_that_cannot_be_made_is_named_as_the_cause(run, log):
    for path in '/proc/terrain/s.db', log / 'images/0000.png/s.db':
        assert 'cannot create' in run('teach', log, '--session', path, '--oracle', status=1)
