import resource
import subprocess
import sys

import pytest
from support.logs import assert_same_frames, record_bag, small_frames, write_video

from terrain_al.logs.reader import open_log

pytest.importorskip('rosbags')


def test_a_converted_log_is_still_labelled_and_is_never_overwritten(run, log, tmp_path):
    bag = tmp_path / 'essai #1?' / 'pré 100%25'
    run('convert', log, bag)
    assert 'not an empty folder' in run('convert', log, bag, status=1)
    assert sorted(path.name for path in bag.iterdir()) == ['frames.db3', 'metadata.yaml']
    assert_same_frames(open_log(bag), open_log(log))


@pytest.mark.parametrize(('options', 'rate'), [([], 15), (['--rate', '2'], 2)])
def test_the_rate_is_the_logs_own_unless_given(run, tmp_path, options, rate):
    run('convert', write_video(tmp_path / 'a.avi', small_frames()), tmp_path / 'bag', *options)
    assert open_log(tmp_path / 'bag').rate == rate


def test_a_topic_is_chosen_from_a_ros_1_bag(run, tmp_path):
    left, right = (frame.bgr for frame in small_frames(2))
    source = record_bag(tmp_path / 'old', 'ros1', {'/left': [left], '/right': [right]})
    assert '--topic' in run('convert', source, tmp_path / 'bag', status=1)
    run('convert', source, tmp_path / 'bag', '--topic', '/right')
    assert_same_frames(open_log(tmp_path / 'bag'), open_log(source, '/right'))


def test_a_tools_classes_are_renamed_for_the_bag_and_for_teaching(run, log, tmp_path):
    expected = list(open_log(log))
    (log / 'class_names.txt').write_text('_background_\nlawn\nbush\nsky')
    teach = 'teach', log, '--session', tmp_path / 's.db', '--oracle', '--labels=2'
    for words in ('convert', log, tmp_path / 'bag'), teach:
        assert "'lawn', 'bush' is not known" in run(*words, status=1)
        run(*words, '--classes', 'lawn=ground,bush=obstacle')
    assert_same_frames(open_log(tmp_path / 'bag'), expected)


def test_a_failure_leaves_no_bag(run, log, tmp_path):
    (log / 'masks/0005.png').write_bytes(b'damaged')
    assert '0005.png' in run('convert', log, tmp_path / 'bag', status=1)
    assert not (tmp_path / 'bag').exists()


def test_a_full_disk_is_named_and_leaves_no_bag(log, tmp_path):
    result = subprocess.run(
        [sys.executable, '-m', 'terrain_al', 'convert', log, tmp_path / 'bag'],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr.count('\n')) == (1, 1)
    assert 'free space' in result.stderr
    assert not (tmp_path / 'bag').exists()
