import dataclasses

import numpy as np
import pytest
from scipy.io import savemat
from support.logs import assert_same_frames, small_frames, write_lagr

from terrain_al import InputError
from terrain_al.logs.lagr import IMAGE, MASK
from terrain_al.logs.reader import open_log

RGB = np.full((64, 48, 3), 90, np.uint8)


def without_sky(frames):
    return [dataclasses.replace(frame, truth=frame.truth % 3) for frame in frames]


@pytest.mark.parametrize('compress', [False, True])
def test_frames_are_transposed_back_and_labels_renumbered(tmp_path, compress):
    log = open_log(write_lagr(tmp_path / 'DS1A é', small_frames(), compress=compress))
    assert (log.name, len(log), log.labelled) == ('DS1A é', 3, True)
    assert [frame.name for frame in log] == ['frame001', 'frame002', 'frame003']
    assert_same_frames(log, without_sky(small_frames()))


def test_supplemental_frames_are_unlabelled(tmp_path):
    frames = [dataclasses.replace(frame, truth=None) for frame in small_frames()]
    log = open_log(write_lagr(tmp_path / 'more', frames))
    assert not log.labelled
    assert_same_frames(log, frames)


@pytest.mark.parametrize('rgb', [RGB / 255, RGB * 1.0, RGB.astype(np.uint16) * 257])
def test_any_of_matlabs_image_types_is_read(tmp_path, rgb):
    savemat(tmp_path / 'frame001.MAT', {IMAGE: rgb, MASK: np.ones((64, 48))}, appendmat=False)
    [frame] = open_log(tmp_path)
    assert frame.bgr.dtype == np.uint8
    assert (frame.bgr == 90).all() and (frame.truth == 2).all()


@pytest.mark.parametrize(
    ('arrays', 'cause'),
    [
        ({'other': RGB}, 'no im_rgb'),
        ({IMAGE: RGB[..., 0]}, 'no im_rgb'),
        ({IMAGE: RGB * np.nan}, 'save it as uint8'),
        ({IMAGE: RGB[:8]}, 'at least 32'),
        ({IMAGE: RGB, MASK: np.zeros((48, 64))}, 'one size'),
        ({IMAGE: RGB, MASK: np.full((64, 48), 3)}, 'other values'),
    ],
)
def test_wrong_contents_are_named(tmp_path, arrays, cause):
    savemat(tmp_path / 'frame001.mat', arrays)
    with pytest.raises(InputError, match=f'frame001.mat: .*{cause}'):
        list(open_log(tmp_path))


@pytest.mark.parametrize('compress', [False, True])
@pytest.mark.parametrize('kept', [0, 0.01, 0.2, 0.5, 0.99])
def test_a_truncated_file_is_named(tmp_path, compress, kept):
    path = write_lagr(tmp_path / 'log', small_frames(), compress=compress) / 'frame002.mat'
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=r'frame002.mat: .*damaged or truncated'):
        list(open_log(path.parent))


def test_a_matlab_7_3_file_is_named(tmp_path):
    (tmp_path / 'frame001.mat').write_bytes(b'MATLAB 7.3'.ljust(124) + b'\x00\x02IM' + bytes(400))
    with pytest.raises(InputError, match="'-v7'"):
        open_log(tmp_path)
