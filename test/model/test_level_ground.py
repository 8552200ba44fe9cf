import dataclasses
import math

import numpy as np
import pytest
from support.rover import teach_park
from support.shape import START, frame_of

from terrain_al import Session, Shaper
from terrain_al.simulation.scene import Solid, park
from terrain_al.simulation.terrain import LEVEL, ramp

AROUND = park(0, verge=9)


@pytest.fixture
def model(tmp_path):
    with Session(teach_park(tmp_path / 'park.db')) as session:
        return session.model


def ground_share(model, frame, where):
    return np.mean(model.segment(frame).mask[where] == 1)


def test_a_slope_that_looks_a_little_strange_is_ground_where_depth_shows_it_even(model):
    frame, truth = frame_of(ramp(START.x + 0.5, math.radians(10), 0.8), AROUND)
    near = (truth == 1) & (frame.depth > 0) & (frame.depth < 2.5)
    wary = dataclasses.replace(model, familiarity=dataclasses.replace(model.familiarity, slack=0))
    assert ground_share(model, Shaper().shape(frame), near) > 0.99
    assert ground_share(wary, Shaper().shape(frame), near) > ground_share(wary, frame.bgr, near)


def test_a_flat_flower_bed_that_was_never_labelled_stays_an_obstacle(model):
    bed = Solid('cylinder', 'flowers', START.x + 1.8, 0, 0.005, 0.5, 0.005)
    frame, truth = frame_of(LEVEL, [*AROUND, bed])
    on_it = (truth == 2) & (frame.depth > 0) & (frame.depth < 3)
    assert on_it.sum() > 1000 and ground_share(model, Shaper().shape(frame), on_it) < 0.1
