import numpy as np

from terrain_al import Session
from terrain_al.logs.reader import open_log


def agreement(first, second, log):
    with Session(first) as one, Session(second) as other:
        frames = [frame.bgr for frame in open_log(log)]
        return np.mean([one.segment(bgr).mask == other.segment(bgr).mask for bgr in frames])


def test_each_labelled_picture_becomes_a_lossless_pair(run, log, tmp_path):
    first, second, *_ = open_log(log)
    with Session(tmp_path / 's.db') as node:
        ground = node.picture(node.teach(first.bgr, 160, 220, 'ground'))
        obstacle = node.picture(node.teach(first.bgr, 30, 30, 'obstacle'))
        node.teach(first.bgr, 250, 100, 'unknown')
        node.delete(node.teach(second.bgr, 160, 220, 'ground'))
        run('export', '--session', node.path, '--out', tmp_path / 'out')
    expected = np.zeros((240, 320), np.uint8)
    for value, box in (1, ground), (2, obstacle):
        expected[box.y : box.y + box.height, box.x : box.x + box.width] = value
    [frame] = open_log(tmp_path / 'out')
    assert np.array_equal(frame.bgr, ground.bgr)
    assert np.array_equal(frame.truth, expected)


def test_teaching_from_an_export_gives_about_the_same_mask(run, session, log, tmp_path):
    run('export', '--session', session, '--out', tmp_path / 'out')
    run('teach', tmp_path / 'out', '--session', tmp_path / 'again.db', '--masks')
    assert agreement(session, tmp_path / 'again.db', log) > 0.97


def test_so_it_does_on_a_real_scene(run, data, tmp_path):
    park = data / 'ycor' / 'park'
    run('teach', park, '--session', tmp_path / 'park.db', '--oracle')
    run('export', '--session', tmp_path / 'park.db', '--out', tmp_path / 'out')
    run('teach', tmp_path / 'out', '--session', tmp_path / 'again.db', '--masks')
    assert agreement(tmp_path / 'park.db', tmp_path / 'again.db', park) > 0.97


def test_a_session_without_labels_is_refused(run, tmp_path):
    Session(tmp_path / 's.db').close()
    error = run('export', '--session', tmp_path / 's.db', '--out', tmp_path / 'out', status=1)
    assert 'no labels' in error
    assert not (tmp_path / 'out').exists()
