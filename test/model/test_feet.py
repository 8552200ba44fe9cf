import numpy as np
import pytest

from terrain_al.features.colours import colour_steps
from terrain_al.features.network import INPUT, SPOT
from terrain_al.model.feet import Feet

COLUMNS, ROWS = (side // SPOT for side in INPUT)


def snapped(true_foot, *, guessed=100, top=40, contrast=80):
    """Return the row in which the decision turns to ground, after a guess at a thing's foot."""
    picture = np.full((INPUT[1], INPUT[0], 3), 120, np.uint8)
    picture[top:true_foot] = 120 - contrast
    middles = SPOT * (np.arange(ROWS) + 0.5)
    column = np.clip(np.maximum(middles - guessed, top - middles) / SPOT, -2, 2)
    decision = np.tile(column[:, None], (1, COLUMNS)).astype(np.float32)
    Feet().snap(decision, colour_steps(picture, COLUMNS))
    rows = np.arange(0, INPUT[1], 0.1)
    return rows[np.interp(rows, middles, decision[:, 5]) < 0].max()


@pytest.mark.parametrize('foot', range(95, 102))
def test_a_foot_moves_onto_a_sharp_edge_nearby(foot):
    assert snapped(foot) == pytest.approx(foot, abs=0.5)


@pytest.mark.parametrize('case', [{'true_foot': 97, 'contrast': 5}, {'true_foot': 85}])
def test_it_stays_if_the_edge_is_faint_or_far(case):
    assert snapped(**case) == pytest.approx(100, abs=0.5)


def test_a_low_thing_is_never_made_smaller():
    assert snapped(97, top=92) == pytest.approx(100, abs=0.5)
