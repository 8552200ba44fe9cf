import math

import numpy as np
import pytest
from support.survey import true_ranges

from terrain_al.classes import GROUND, OBSTACLE, SKY
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.logs.world import WorldLog
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import LENGTH, Solid, on_path, park

SIZE = (160, 120)


def test_the_log_is_labelled_and_the_same_on_every_pass():
    log = WorldLog(frames=3, size=SIZE)
    assert log.labelled and len(log) == len(list(log)) == 3
    for first, again, other in zip(log, log, WorldLog(1, 3, SIZE), strict=True):
        assert first.bgr.shape == (120, 160, 3) and first.bgr.dtype == np.uint8
        assert (first.lens, first.mount, first.tilt) == (log.camera, log.mount, (0, 0))
        assert set(np.unique(first.truth)) == {GROUND, OBSTACLE, SKY}
        assert np.array_equal(first.bgr, again.bgr) and not np.array_equal(first.bgr, other.bgr)


def test_a_box_covers_the_pixels_that_a_pinhole_puts_it_on():
    lens = Lens(640, 480, 400, 400, 319.5, 239.5)
    box = Solid('box', 'crate', 2.25, 0.0, 0.25, 0.25, 0.25)
    mask = Renderer([box], lens).render(Pose(), Mount(0.6))[1]
    assert np.flatnonzero(mask[320] == OBSTACLE)[[0, -1]].tolist() == [270, 369]
    assert np.flatnonzero(mask[:, 320] == OBSTACLE)[-1] == 359


@pytest.mark.parametrize('mount', [Mount(0.6, 0.2), Mount(0.3, -0.2, 0.5, 1), Mount(2, 1.3)])
@pytest.mark.parametrize(
    'lens',
    [Lens.pinhole(*SIZE, 1.4), Lens(*SIZE, 70, 70, 80, 60, 'equidistant')],
    ids=['pinhole', 'fisheye'],
)
def test_the_mask_holds_every_pixel_that_a_plain_ray_cast_finds(lens, mount):
    solids, pose = park(0), on_path(LENGTH / 2)
    camera = pose.place(mount)
    dx, dy, dz = np.moveaxis(lens.rays() @ camera.rotation.T, 2, 0)
    ground = np.where(dz < 0, -camera.height / dz, np.inf)
    hit = np.zeros(dx.shape, bool)
    for solid in solids:
        far = solid.distances((camera.x, camera.y, camera.height), dx, dy, dz)
        hit |= far < np.minimum(ground, 28)
    mask = Renderer(solids, lens).render(pose, mount)[1]
    assert hit.any() and (mask[hit] != OBSTACLE).sum() <= 1
    assert (mask[~hit & (ground < 28)] != GROUND).sum() <= 1


@pytest.mark.parametrize('shape', ['ball', 'cylinder', 'box'])
def test_true_ranges_end_at_the_footprint(shape):
    solid = Solid(shape, 'stone', 1.0, 4.0, 0.0, 0.5, 0.4)
    ranges = true_ranges([solid], Pose(1, 1, math.pi / 2), Mount(0.6), np.array([0, 0.5]), 5)
    assert ranges.tolist() == pytest.approx([2.5, math.inf], abs=0.006)
    assert solid.gap(1, 1) == pytest.approx(2.5)
