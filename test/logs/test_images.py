import unicodedata

import cv2
import numpy as np
import pytest
from support.cameras import encoded, gradients, png_claiming, turned_jpeg
from support.logs import assert_same_frames, small_frames, write_folder

from terrain_al import InputError
from terrain_al.logs.reader import open_log


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / 'forêt d’été #2', small_frames())  # noqa: RUF001


def test_a_labelled_folder_reads_the_same_on_every_pass(folder):
    log = open_log(folder)
    assert (log.name, len(log), log.labelled, log.rate) == (folder.name, 3, True, None)
    for _ in range(2):
        assert_same_frames(log, small_frames())


@pytest.mark.parametrize(
    'names',
    [
        ['frame1', 'Frame2', 'frame10', 'frame10 (2)', 'frame011'],
        ['run1_9', 'run1_10', 'run2_1'],
        ['1712345678.05', '1712345678.25', '1712345678.5', '1712345679'],
        ['1712345678000000001', '1712345678000000002'],
    ],
)
def test_frames_come_in_natural_order(tmp_path, names):
    for name in reversed(names):
        (tmp_path / f'{name}.JPG').write_bytes(encoded(gradients(), '.jpg'))
    assert [frame.name for frame in open_log(tmp_path)] == names


def test_stray_and_hidden_files_are_ignored(folder):
    for place in folder, folder / 'images', folder / 'masks':
        for name in 'Thumbs.db', '.DS_Store', '._frame0.png', 'notes.txt', 'calibration.mat':
            (place / name).write_bytes(b'stray')
        (place / 'old.png').mkdir()
    assert_same_frames(open_log(folder), small_frames())
    assert len(open_log(folder / 'images')) == 3


def test_masks_match_whatever_the_case_or_the_spelling_of_accents(folder):
    (folder / 'images/frame0.png').rename(folder / 'images/été.png')
    (folder / 'masks/frame0.png').rename(folder / unicodedata.normalize('NFD', 'masks/Été.PNG'))
    (folder / 'masks').rename(folder / 'Masks')
    assert all(frame.truth is not None for frame in open_log(folder))


def test_a_frame_without_a_mask_has_no_truth(folder):
    (folder / 'masks/frame0.png').unlink()
    log = open_log(folder)
    assert log.labelled
    assert [frame.truth is None for frame in log] == [True, False, False]


def test_masks_that_match_no_image_are_named(folder):
    for path in list((folder / 'masks').iterdir()):
        path.rename(path.with_stem(f'{path.stem}_mask'))
    with pytest.raises(InputError, match=r'the mask of frame0.png is frame0.png'):
        open_log(folder)
    assert not open_log(folder, masks=False).labelled


def test_two_images_with_one_stem_are_refused(folder):
    (folder / 'images/frame1.jpg').write_bytes(encoded(gradients(), '.jpg'))
    with pytest.raises(InputError, match=r'frame1.jpg and frame1.png name the same frame'):
        open_log(folder)


def test_a_photo_is_stood_up_and_a_grey_one_has_three_channels(tmp_path):
    (tmp_path / 'a.jpeg').write_bytes(turned_jpeg(gradients()))
    (tmp_path / 'b.pgm').write_bytes(encoded(gradients()[..., 1], '.pgm'))
    photo, grey = open_log(tmp_path)
    assert cv2.absdiff(photo.bgr, gradients()).max() <= 6
    assert np.array_equal(grey.bgr, gradients()[..., [1, 1, 1]])


@pytest.mark.parametrize(
    ('name', 'content', 'cause'),
    [
        ('images/frame1.png', encoded(gradients())[:400], 'truncated'),
        ('images/frame1.png', b'', 'empty'),
        ('images/frame1.png', png_claiming(9000, 9000), 'over the limit'),
        ('images/frame1.png', encoded(np.ones((48, 64), np.uint16)), 'depth'),
        ('masks/frame1.png', encoded(np.ones((64, 48), np.uint8)), '48x64 and its image is 64x48'),
        ('masks/frame1.png', encoded(np.full((48, 64), 255, np.uint8)), r'other values \(255\)'),
    ],
    ids=['truncated', 'empty', 'huge', 'depth', 'size', 'values'],
)
def test_a_bad_file_is_named_when_the_stream_reaches_it(folder, name, content, cause):
    (folder / name).write_bytes(content)
    frames = iter(open_log(folder))
    next(frames)
    with pytest.raises(InputError, match=f'{name}: .*{cause}'):
        next(frames)


def test_a_huge_file_is_refused_unread_and_a_dead_link_is_named(tmp_path):
    with (tmp_path / 'a.tif').open('wb') as file:
        file.truncate(10**9)
    with pytest.raises(InputError, match='over 167 MB'):
        list(open_log(tmp_path))
    (tmp_path / '0.png').symlink_to('gone.png')
    with pytest.raises(InputError, match=r'0.png cannot be read'):
        list(open_log(tmp_path))
