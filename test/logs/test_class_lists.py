import dataclasses

import numpy as np
import pytest
from support.cameras import encoded
from support.logs import small_frames, with_palette, write_folder

from terrain_al import InputError
from terrain_al.images.masks import look_swapped
from terrain_al.logs.reader import open_log

[FRAME] = small_frames(1)
SWAP = np.uint8([0, 2, 1, 3])
NUMBERS = SWAP[FRAME.truth]  # As a tool numbers them when obstacle is its first class.
VOC = np.uint8([[0, 0, 0], [128, 0, 0], [0, 128, 0], [128, 128, 0]])
OWN = np.uint8([[0, 0, 0], [250, 50, 83], [61, 245, 61], [255, 255, 255]])
NAMES = '_background_\nobstacle\nground\nsky'
LABELMAP = (
    '# label:color_rgb:parts:actions\n'
    'background:0,0,0::\nobstacle:250,50,83::\nground:61,245,61::\nsky:255,255,255::\n'
)
CAMVID = '61 245 61 Ground\n250 50 83\tObstacle\n\n255 255 255 Sky\n'
IGNORING = np.where(NUMBERS, NUMBERS, np.uint8(255))


def coloured(colours):
    return encoded(colours[NUMBERS][..., ::-1].copy())


@pytest.fixture
def export(tmp_path):
    def write(name, text, mask=None):
        write_folder(tmp_path, [FRAME])
        (tmp_path / 'masks/frame0.png').write_bytes(mask or with_palette(NUMBERS, VOC))
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path

    return write


EXPORTS = {
    'labelme': ('class_names.txt', NAMES, None),
    'one image': ('masks/label_names.txt', NAMES + '\n', None),
    'notepad': (
        'Class_Names.TXT',
        '\ufeff' + NAMES.title().replace('\n', ' \r\n') + '\r\n\r\n',
        None,
    ),
    'ignored': ('class_names.txt', '__ignore__\n' + NAMES, encoded(IGNORING)),
    'own palette': ('class_names.txt', NAMES, with_palette(NUMBERS, OWN)),
    'optimised': (
        'class_names.txt',
        NAMES,
        with_palette(3 - NUMBERS, np.repeat([255, 1, 2, 3], 3).reshape(4, 3)[::-1]),
    ),
    '16-bit': ('class_names.txt', NAMES, encoded(NUMBERS.astype(np.uint16))),
    'labelme as rgb': ('class_names.txt', NAMES, coloured(VOC)),
    'cvat': ('labelmap.txt', LABELMAP, coloured(OWN)),
    'cvat palette': ('labelmap.txt', LABELMAP, with_palette(3 - NUMBERS, OWN[::-1])),
    'cvat grey': ('labelmap.txt', LABELMAP, encoded(NUMBERS)),
    'camvid': ('label_colors.txt', CAMVID, coloured(OWN)),
}


@pytest.mark.parametrize('form', EXPORTS)
def test_masks_mean_what_their_list_says(export, form):
    [frame] = open_log(export(*EXPORTS[form]))
    assert np.array_equal(frame.truth, FRAME.truth)


def test_an_export_is_read_in_its_own_layout_with_its_classes_renamed(export):
    folder = export('class_names.txt', 'gravel\nTall grass\nforêt\nsky')
    (folder / 'images').rename(folder / 'JPEGImages')
    (folder / 'masks').rename(folder / 'SegmentationClass')
    [frame] = open_log(folder, classes='gravel=ground, tall grass=Obstacle, Forêt=obstacle')
    assert np.array_equal(frame.truth, np.uint8([1, 2, 2, 3])[NUMBERS])
    assert not open_log(folder, masks=False).labelled


@pytest.mark.parametrize(
    ('text', 'mask', 'classes', 'cause'),
    [
        ('_background_\ntree\nlawn', None, 'tree=obstacle', "'lawn' is not known.*--classes"),
        (NAMES, None, 'tre=obstacle', 'no class tre'),
        (NAMES, None, 'sky=blue', "has 'sky=blue': write NAME=CLASS"),
        ('obstacle\nground', None, '', 'put _background_ first'),
        (NAMES.replace('\n', '\n\n', 1), None, '', 'an empty line'),
        ('', None, '', 'no classes'),
        (NAMES.encode('utf-16'), None, '', 'save it as UTF-8'),
        (NAMES.removesuffix('sky'), None, '', 'the value 3, but .* lists only 0 to 2'),
        (NAMES, with_palette(NUMBERS, VOC[SWAP]), '', 'indices say one thing and its colours'),
        (NAMES, coloured(OWN), '', 'the colour 255,255,255 is no class'),
        (LABELMAP, None, '', 'the colour 128,128,0 is no class'),
        (CAMVID, encoded(NUMBERS), '', 'the colour 3,3,3 is no class'),
        (LABELMAP + 'unknown', None, '', "'unknown' has no colour"),
        (LABELMAP + 'void:61,245,61::', None, '', 'void has the colour of another class'),
    ],
    ids=range(14),
)
def test_a_list_that_leaves_a_doubt_is_refused(export, text, mask, classes, cause):
    with pytest.raises(InputError, match=cause):
        list(open_log(export('class_names.txt', text, mask), classes=classes))


def test_two_lists_must_agree_and_renaming_needs_one(export):
    folder = export('class_names.txt', NAMES)
    (folder / 'masks/label_names.txt').write_text('_background_\nground\nobstacle\nsky')
    with pytest.raises(InputError, match='differ: keep the one'):
        open_log(folder)
    with pytest.raises(InputError, match='no class list for --classes'):
        open_log(folder / 'images', classes='tree=obstacle')


def test_masks_the_wrong_way_round_are_refused_until_a_list_says_what_they_are(tmp_path):
    write_folder(tmp_path, [dataclasses.replace(FRAME, truth=NUMBERS)])
    with pytest.raises(InputError, match=r'wrong way round.*class_names.txt'):
        open_log(tmp_path)
    (tmp_path / 'class_names.txt').write_text('unknown\nground\nobstacle\nsky')
    assert np.array_equal(next(iter(open_log(tmp_path))).truth, NUMBERS)


def test_strokes_look_swapped_only_when_there_are_many():
    strokes = np.zeros((48, 64), np.uint8)
    strokes[20:25, :30], strokes[40:45, :30] = 1, 2
    assert not look_swapped([strokes] * 3)
    assert look_swapped([strokes] * 10)


@pytest.mark.parametrize('group', ['ycor', 'near'])
def test_real_scenes_pass_and_would_be_caught_if_swapped(data, group):
    scenes = list((data / group).glob('*/masks'))
    assert scenes
    for masks in scenes:
        truths = [frame.truth for frame in open_log(masks.parent) if frame.truth is not None]
        assert not any(look_swapped([truth]) for truth in truths)
        assert look_swapped(SWAP[truth] for truth in truths)


def test_a_real_export_with_obstacle_first_has_its_ground_below(data):
    for frame in open_log(data / 'cases' / 'obstacle_first'):
        assert (np.median(frame.truth[:50]), np.median(frame.truth[200:300])) == (2, 1)
