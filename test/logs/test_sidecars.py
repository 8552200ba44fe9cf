import numpy as np
import pytest
from support.cameras import encoded
from support.logs import small_frames, write_folder

from terrain_al import InputError, Lens, Pose
from terrain_al.logs.reader import open_log

CALIBRATION = """image_width: 64
image_height: 48
camera_name: caméra
camera_matrix:
  rows: 3
  cols: 3
  data: [50, 0, 31.5, 0, 5.1e1, 23.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-1e-1, 0, 0, 0, 0]
"""
POSES = '# x y heading\n0 0 0\n0.5, 0, 0.1\n\n1\t0\t-2e-1\n'
SAVED = {
    'clean': lambda text: text.encode(),
    'Windows': lambda text: text.replace('\n', '\r\n').encode('utf-8-sig'),
    'quoted numbers': lambda text: text.replace('width: 64', 'width: "64"').encode(),
    'no last line break': lambda text: text.rstrip().encode(),
    'trailing blanks': lambda text: text.replace('\n', '  \n').encode() + b'\n\n',
}


@pytest.fixture
def folder(tmp_path):
    (write_folder(tmp_path, small_frames()) / 'depth').mkdir()
    for index in range(3):
        depth = np.full((48, 64), 1000 + index, np.uint16)
        (tmp_path / 'depth' / f'frame{index}.png').write_bytes(encoded(depth))
    return tmp_path


@pytest.mark.parametrize('saved', SAVED)
def test_a_folder_gives_its_depth_calibration_and_poses(folder, saved):
    (folder / 'camera.yaml').write_bytes(SAVED[saved](CALIBRATION))
    (folder / 'poses.txt').write_bytes(SAVED[saved](POSES))
    frames = list(open_log(folder))
    assert [frame.depth.max() for frame in frames] == pytest.approx([1, 1.001, 1.002])
    assert [frame.pose for frame in frames] == [Pose(), Pose(0.5, 0, 0.1), Pose(1, 0, -0.2)]
    assert frames[0].lens == Lens(64, 48, 50, 51, 31.5, 23.5, distortion=(-0.1, 0, 0, 0, 0))


def test_a_cameras_matrix_gives_the_mount_too(folder):
    (folder / 'poses.txt').write_text('1 0 0 3  0 0 1 4  0 -1 0 0.7\n' * 3)
    frame = next(iter(open_log(folder)))
    assert (*frame.pose, frame.mount.height, frame.mount.pitch) == pytest.approx(
        (3, 4, np.pi / 2, 0.7, 0)
    )


@pytest.mark.parametrize(
    ('name', 'content', 'words'),
    [
        ('poses.txt', b'0 0 0\n', '1 poses for 3 images'),
        ('poses.txt', b'0 0 0\n0,5 0,0 0,1\n1 0 0', 'line 2 is no pose'),
        ('poses.txt', POSES.encode('utf-16'), 'not UTF-8'),
        ('camera.yaml', b'', 'no calibration'),
        ('camera.json', b'{"fx": 50}', 'no calibration'),
        ('camera.yaml', CALIBRATION.replace('64', '640').encode(), 'describes a 640x48 image'),
    ],
)
def test_a_bad_file_is_named_once_and_the_frames_still_come(folder, caplog, name, content, words):
    (folder / name).write_bytes(content)
    assert [(frame.lens, frame.pose) for frame in open_log(folder)] == [(None, None)] * 3
    assert caplog.text.count(words) == 1 and name in caplog.text


def test_depth_can_be_left_unread_and_must_belong_to_the_images(folder):
    assert not open_log(folder, depth='none').has_depth
    for path in list((folder / 'depth').iterdir()):
        path.rename(path.with_stem(f'{path.stem}_depth'))
    with pytest.raises(InputError, match='the depth of frame0'):
        open_log(folder)
