import cv2
import numpy as np
import pytest
from support.scene import scene

from terrain_al.features.cells import FEATURES, SPREAD, describe, grid_shape

BGR = scene()[0][0]
NAMES = list(FEATURES)


@pytest.mark.parametrize(
    ('shape', 'grid'),
    [
        ((32, 32), (40, 40)),
        ((32, 256), (10, 80)),
        ((256, 32), (320, 40)),
        ((121, 161), (30, 40)),
        ((375, 1242), (21, 70)),
        ((2160, 3840), (22, 40)),
    ],
)
@pytest.mark.parametrize('level', [0, 255])
def test_every_cell_of_a_flat_frame_of_any_shape_has_finite_features(shape, grid, level):
    cells = describe(np.full((*shape, 3), level, np.uint8))
    assert cells.shape == (len(FEATURES), *grid)
    assert cells.dtype == np.float32 and np.isfinite(cells).all()


def test_a_frame_scaled_to_its_grid_keeps_that_grid():
    for height in range(80, 700):
        rows, columns = grid_shape((height, 640))
        assert grid_shape((8 * rows, 8 * columns)) == (rows, columns)


def test_the_histogram_counts_a_cells_pixels_in_each_bin():
    bgr = np.full((240, 320, 3), 100, np.uint8)
    bgr[:8, :2] = 100, 100, 200
    bgr[:8, 2:6] = 200, 100, 100
    cell = dict(zip(NAMES, describe(bgr)[:, 0, 0], strict=True))
    shares = [cell[f'{name} bin'] for name in ('red', 'blue', 'yellow', 'green', 'dark')]
    assert shares == pytest.approx([0.25, 0.5, 0.25, 0, 0], abs=0.01)


def test_upright_and_level_stripes_have_opposite_grain():
    upright = np.tile(np.uint8([60, 60, 60, 180, 180, 180]), (320, 54))[:, :320]
    grains = [describe(np.dstack([p] * 3))[NAMES.index('grain')] for p in (upright, upright.T)]
    assert grains[0].min() > 0.5 and grains[1].max() < -0.5


def test_half_the_light_changes_little_but_the_light_itself():
    change = abs(describe(BGR // 2) - describe(BGR)).mean((1, 2)) / SPREAD
    assert change[0] > 1 and change[1:].max() < 0.3


def test_a_larger_frame_of_the_same_view_has_the_same_descriptors():
    large = cv2.resize(BGR, (1280, 960), interpolation=cv2.INTER_NEAREST)
    assert describe(large) == pytest.approx(describe(BGR))
