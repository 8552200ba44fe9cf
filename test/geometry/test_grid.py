import math

import numpy as np
import pytest

from terrain_al.geometry.grid import OCCUPIED, UNSEEN, Grid
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scan import Scanner
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import Solid

LENS, MOUNT = Lens.pinhole(640, 480, math.radians(80)), Mount(0.6, pitch=0.2)


def seen_from_above(mask, range_max=4.0):
    grid = Grid(range_max)
    cells = grid.draw(Scanner(LENS).scan(mask, MOUNT, range_max))

    def at(x, y):
        return cells[int((y + grid.half) / grid.resolution), int((x + grid.half) / grid.resolution)]

    return cells, at


def mask_of(*solids):
    return Renderer(solids, LENS).render(Pose(), MOUNT)[1]


def test_ground_is_free_then_occupied_where_it_ends_then_unseen():
    cells, at = seen_from_above(mask_of(Solid('box', 'crate', 2.325, 0.6, 0.3, 0.3, 0.3)))
    assert cells.dtype == np.int8 and set(np.unique(cells)) == {UNSEEN, 0, OCCUPIED}
    assert [at(1.5, 0.45), at(2.025, 0.6), at(3.0, 0.9)] == [0, OCCUPIED, UNSEEN]
    assert at(2.025, -0.6) == at(3.0, -0.9) == 0
    assert all(at(2.025, y) == OCCUPIED for y in np.arange(0.325, 0.9, 0.05))


def test_what_is_blind_aside_behind_or_out_of_range_is_unseen():
    cells, at = seen_from_above(mask_of())
    assert [at(0.4, 0), at(1, 2), at(-2, 0), at(3.9, 1.5)] == [UNSEEN] * 4
    assert OCCUPIED not in cells


def test_a_post_thinner_than_a_cell_is_occupied():
    cells, at = seen_from_above(mask_of(Solid('cylinder', 'post', 2.025, 0.225, 0.3, 0.005, 0.3)))
    assert at(2.025, 0.225) == OCCUPIED and (cells == OCCUPIED).sum() <= 2


def test_a_mask_with_no_ground_frees_nothing():
    cells, _ = seen_from_above(np.zeros((480, 640), np.uint8))
    assert 0 not in cells and OCCUPIED in cells


@pytest.mark.parametrize('range_max', [0.7, 5.0, 14.3, 100.0])
def test_a_longer_range_makes_cells_larger_not_more(range_max):
    cells, _ = seen_from_above(mask_of(), range_max)
    assert max(cells.shape) <= 202 and Grid(range_max).half > range_max
