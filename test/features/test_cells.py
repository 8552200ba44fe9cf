import cv2
import numpy as np
import pytest
from support.scene import scene

from terrain_al.features.cells import NAMES, Cells
from terrain_al.frame import Frame
from terrain_al.images.windows import Box

BGR = scene()[0][0]


def describe(bgr):
    return Cells().describe(Frame(bgr))


@pytest.mark.parametrize('shape', [(32, 32), (32, 256), (256, 32), (375, 1242), (2160, 3840)])
@pytest.mark.parametrize('level', [0, 255])
def test_every_cell_of_a_flat_frame_of_any_shape_has_finite_features_and_a_window(shape, level):
    planes = describe(np.full((*shape, 3), level, np.uint8)).planes
    assert planes.shape == (len(NAMES), 28, 40)
    assert planes.dtype == np.float32 and np.isfinite(planes).all()
    boxes = Cells().boxes(shape)
    assert len(boxes) == 28 * 40 and boxes.min() >= 0
    assert ((boxes[:, :2] + boxes[:, 2:]) <= shape[::-1]).all()


def test_the_histogram_counts_a_cells_pixels_in_each_bin():
    bgr = np.full((224, 320, 3), 100, np.uint8)
    bgr[:8, :2] = 100, 100, 200
    bgr[:8, 2:6] = 200, 100, 100
    grid = describe(bgr)
    shares = [grid[f'{name} bin'][0, 0] for name in ('red', 'blue', 'yellow', 'green', 'dark')]
    assert shares == pytest.approx([0.25, 0.5, 0.25, 0, 0], abs=0.01)


def test_a_tint_over_the_whole_frame_moves_the_hue_and_not_the_relative_colour():
    before, after = describe(BGR), describe(cv2.transform(BGR, np.diag([0.7, 1, 1])))
    change = {name: abs(after[name] - before[name]).mean() for name in ('blue', 'relative blue')}
    assert change['blue'] > 5 * change['relative blue']


def test_a_labels_features_are_those_of_its_cell_or_lie_between_two():
    picture = cv2.resize(BGR, (320, 224))
    planes = describe(picture).planes
    on, between = Cells().examples(picture, [Box(80, 160, 8, 8), Box(84, 160, 8, 8)]).descriptors
    assert on == pytest.approx(planes[:, 20, 10], abs=1e-5)
    assert between == pytest.approx(planes[:, 20, 10:12].mean(1), abs=1e-5)
