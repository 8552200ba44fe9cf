import numpy as np
import pytest
from support.survey import Survey, box

from terrain_al.geometry.grid import OCCUPIED, UNSEEN, Grid
from terrain_al.simulation.scene import Solid


def test_ground_is_free_then_occupied_where_it_ends_then_unseen():
    survey = Survey(odometry=False)
    survey.see(box(2.025, 0.6, side=0.6, height=0.6), frames=3)
    cells, at = survey.surveyor.map.draw(survey.scan), survey.cell
    assert cells.dtype == np.int8 and set(np.unique(cells)) == {UNSEEN, 0, OCCUPIED}
    assert [at(1.5, 0.45), at(2.025, 0.6), at(3.0, 0.9)] == [0, OCCUPIED, UNSEEN]
    assert at(2.025, -0.6) == at(3.0, -0.9) == 0
    assert all(at(2.025, y) == OCCUPIED for y in np.arange(0.325, 0.9, 0.05))


def test_what_is_blind_aside_behind_or_out_of_range_is_unseen():
    survey = Survey()
    assert [survey.cell(*at) for at in ((0.4, 0), (1, 2), (-2, 0), (4.1, 1.5))] == [UNSEEN] * 4
    assert OCCUPIED not in survey.surveyor.map.draw(survey.scan)


@pytest.mark.parametrize('odometry', [True, False])
def test_ground_that_has_left_the_view_is_free_only_with_odometry(odometry):
    survey = Survey(odometry=odometry)
    survey.see(frames=20, ahead=0.1)
    assert survey.cell(0.4, 0) == survey.cell(-0.5, 0.8) == (0 if odometry else UNSEEN)
    assert survey.cell(-1.5, 1.5) == UNSEEN


def test_a_post_thinner_than_a_cell_is_occupied():
    survey = Survey()
    scan = survey.see(Solid('cylinder', 'post', 2.025, 0.225, 0.3, 0.006, 0.3), frames=3)
    cells = survey.surveyor.map.draw(scan)
    assert survey.cell(2.025, 0.225) == OCCUPIED and (cells == OCCUPIED).sum() <= 2


@pytest.mark.parametrize('range_max', [0.7, 5.0, 14.3, 100.0])
def test_a_longer_range_makes_cells_larger_not_more(range_max):
    grid = Grid(range_max, 3)
    assert max(grid.draw(np.zeros(0, complex)).shape) <= 202 and grid.half > range_max
