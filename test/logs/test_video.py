import cv2
import pytest
from support.logs import small_frames, write_video

from terrain_al import InputError
from terrain_al.logs.reader import open_log


@pytest.mark.parametrize(
    'name', ['drive.avi', 'sortie d été 12:30.MP4', '\udce9t\udce9 %d.mkv'], ids=ascii
)
def test_a_video_gives_its_frames_and_rate(tmp_path, name, caplog):
    path = tmp_path / name
    log = open_log(write_video(path.with_stem('plain'), small_frames()).rename(path))
    assert (len(log), log.rate, log.labelled) == (3, 15, False)
    assert [frame.name for frame in log] == ['000000', '000001', '000002']
    for found, expected in zip(log, small_frames(), strict=True):
        assert cv2.absdiff(found.bgr, expected.bgr).mean() < 4
    assert not caplog.text


def test_a_video_that_ends_early_says_so(tmp_path, caplog):
    path = write_video(tmp_path / 'drive.avi', small_frames() * 20)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 0 < len([*iter(open_log(path))]) < 60
    assert 'of its 60 frames: it may be truncated' in caplog.text


def test_a_video_without_its_index_is_refused(tmp_path):
    path = write_video(tmp_path / 'drive.mp4', small_frames())
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=r'drive.mp4: the video is damaged'):
        open_log(path)
