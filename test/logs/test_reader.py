import subprocess
import sys

import pytest
from support.logs import small_frames, write_folder, write_lagr

from terrain_al import InputError
from terrain_al.logs.reader import open_log


def test_what_is_no_log_is_named(tmp_path):
    (tmp_path / 'notes.txt').write_text('frames')
    (tmp_path / 'run.bag.active').touch()
    for name, cause in [
        ('absent', 'does not exist'),
        ('notes.txt', 'is not a log'),
        ('run.bag.active', 'rosbag reindex'),
        ('.', 'holds no images'),
    ]:
        with pytest.raises(InputError, match=cause):
            open_log(tmp_path / name)


def test_a_stray_file_does_not_decide_the_kind(tmp_path):
    lagr = write_lagr(tmp_path / 'lagr', small_frames())
    images = write_folder(tmp_path / 'log', small_frames()) / 'images'
    (lagr / 'preview.png').touch()
    (images / 'metadata.yaml').touch()
    assert len(open_log(lagr)) == len(open_log(images)) == 3


def test_one_picture_is_a_log_of_one_frame(tmp_path):
    folder = write_folder(tmp_path, small_frames())
    assert [frame.name for frame in open_log(folder / 'images/frame1.png')] == ['frame1']


def test_only_bags_need_rosbags(tmp_path):
    lagr = write_lagr(tmp_path / 'lagr', small_frames())
    (tmp_path / 'run.bag').touch()
    script = (
        "import sys; sys.modules['rosbags'] = None; from terrain_al.logs.reader import open_log; "
        'print(len(list(open_log(sys.argv[1])))); open_log(sys.argv[2])'
    )
    command = [sys.executable, '-c', script, lagr, tmp_path / 'run.bag']
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == '3\n'
    assert result.stderr.endswith('pip install rosbags\n')
