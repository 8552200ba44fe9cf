import dataclasses
import math

import numpy as np
import pytest
from support.shape import ALL_GROUND, START, ahead, frame_of, last_scan, scans
from support.survey import LENS, MOUNT, towards

from terrain_al import Mount, Pose, Robot, Shaper
from terrain_al.geometry.scanner import Scanner
from terrain_al.simulation.scene import Solid
from terrain_al.simulation.sensors import Lidar
from terrain_al.simulation.terrain import LEVEL, Terrain, ramp

THINGS = {
    'a box': lambda distance: ahead(distance, 0.1),
    'a drop': lambda distance: ahead(distance, -0.15, long=3),
    'a loading dock': lambda distance: ahead(distance, -1.2, long=20, wide=9),
    'a rail': lambda distance: ahead(distance, 0.45, 0.4, long=0.05),
}


def approach(metres):
    return [Pose(START.x + step) for step in np.arange(-0.2, metres + 0.01, 0.1)]


@pytest.mark.parametrize('distance', [0.9, 1.7, 2.6])
@pytest.mark.parametrize('name', THINGS)
def test_what_looks_like_the_ground_is_in_the_scan_within_5_cm(name, distance):
    assert towards(last_scan(THINGS[name](distance))) == pytest.approx(distance, abs=0.05)


@pytest.mark.parametrize('name', THINGS)
def test_it_is_not_ground_in_the_mask(name):
    frame, truth = frame_of(THINGS[name](1.5))
    barred, measured = Shaper().shape(frame).relief.guard(ALL_GROUND) > 0, frame.depth > 0
    points = MOUNT.placed(
        (LENS.rays() / LENS.rays()[..., 2:] * frame.depth[..., None]).reshape(-1, 3)
    )
    # Depth must rule out what is clearly past the robot's step: by 3 cm, and 3 cm for each metre.
    past = abs(points[:, 2]) > Robot.step + 0.03 * np.maximum(points[:, 0] - 1, 1)
    assert barred[(truth == 2) & measured & past.reshape(truth.shape)].mean() > 0.95
    assert barred[truth == 1].mean() < 0.02


def test_a_robot_that_starts_at_the_edge_of_a_drop_may_not_drive_on():
    assert towards(last_scan(ahead(0.4, -0.15, long=5, wide=5))) <= 0.4


@pytest.mark.parametrize('top', [0.03, -0.03])
def test_a_step_that_the_robot_can_climb_does_not_block(top):
    assert towards(last_scan(ahead(1.5, top, long=2))) == np.inf


def test_the_step_is_the_robots_own():
    assert towards(last_scan(ahead(1.5, 0.1, long=2), robot=Robot(step=0.15))) == np.inf


@pytest.mark.parametrize('degrees', [5, 10, 14, -5, -8])
def test_a_ramp_under_the_robots_slope_has_no_phantoms(degrees):
    terrain = ramp(START.x + 3, math.radians(abs(degrees)), math.copysign(3, degrees))
    assert not any(len(scan.marks) for scan in scans(terrain, poses=approach(4)))


@pytest.mark.parametrize('degrees', [10, 14])
def test_a_hills_skyline_is_no_obstacle_and_nothing_is_claimed_beyond_it(degrees):
    hill = ramp(START.x + 0.4, math.radians(degrees), 0.6)
    scan = last_scan(hill, exact=True)
    assert not len(scan.marks) and np.isnan(towards(scan))


def test_a_thing_on_the_skyline_is_one():
    thing = Solid('box', 'crate', START.x + 3, 0, 0.25, 0.2, 0.25)
    scan = last_scan(ramp(START.x + 0.4, math.radians(14), 0.6), [thing], exact=True)
    assert towards(scan) == pytest.approx(2.8, abs=0.05)


def test_a_cliff_behind_the_skyline_is_marked_from_the_ramp():
    knots = (START.x, 0), (START.x + 3.4, 0.6), (START.x + 3.41, -40)
    scan = last_scan(Terrain(knots), poses=approach(0.6), exact=True)
    assert towards(scan) == pytest.approx(2.8, abs=0.15)


@pytest.mark.parametrize('rise', [1, -1])
def test_a_steeper_one_blocks_near_its_start(rise):
    assert 1.45 < towards(last_scan(ramp(START.x + 1.5, math.radians(22), rise))) < 1.8


@pytest.mark.parametrize('rise', [2, -2])
def test_the_range_of_a_thing_on_a_ramp_is_true(rise):
    thing = Solid('box', 'crate', START.x + 2.4, 0, 0.25, 0.2, 0.25)
    terrain = ramp(START.x + 1, math.radians(7), rise)
    assert towards(last_scan(terrain, [thing], exact=True)) == pytest.approx(2.2, abs=0.05)


@pytest.mark.parametrize(
    ('foot', 'degrees', 'rise', 'at'),
    [(1, 7, 2, 2.2), (1, 7, -2, 2.2), (0.4, 14, 0.6, 2)],  # The last lies below a skyline.
)
def test_so_is_that_of_a_flat_patch_which_only_the_mask_shows(foot, degrees, rise, at):
    terrain = ramp(START.x + foot, math.radians(degrees), rise)
    edge = MOUNT.seen(np.array([[at, 0, terrain.height(START.x + at) - terrain.height(START.x)]]))
    looks = ALL_GROUND.copy()
    looks[: round(LENS.pixels(edge)[0, 1]), 140:180] = 2
    relief = Shaper().shape(frame_of(terrain)[0]).relief
    assert towards(Scanner(LENS).scan(looks, MOUNT, 4, relief)) == pytest.approx(at, abs=0.1)


def test_what_hangs_above_the_robot_does_not_block():
    beam = ahead(2, 1.2, 1.0, wide=4)
    assert towards(last_scan(beam, robot=Robot(height=0.8), exact=True)) == np.inf
    assert towards(last_scan(beam, robot=Robot(height=1.1))) == pytest.approx(2, abs=0.05)


def test_an_overhang_stays_in_the_scan_after_it_has_passed_above_the_view():
    scan = last_scan(ahead(2.6, 1.2, 1.1, wide=4), poses=approach(1.8))
    assert towards(scan) == pytest.approx(0.8, abs=0.05)


def test_appearance_still_rules_out_a_flat_thing():
    bed = Solid('cylinder', 'flowers', START.x + 2, 0, 0.005, 0.4, 0.005)
    assert towards(last_scan(LEVEL, [bed])) == np.inf
    assert towards(last_scan(LEVEL, [bed], exact=True)) == pytest.approx(1.6, abs=0.05)


def test_grass_is_passable_only_if_declared_and_if_it_looks_like_ground():
    grass, robot = ahead(1.5, 0.25, long=1), Robot(grass=0.3)
    assert towards(last_scan(grass)) < 1.6
    assert towards(last_scan(grass, robot=robot)) == np.inf
    assert towards(last_scan(grass, robot=robot, exact=True)) < 1.6
    assert towards(last_scan(ahead(1.5, 0.45), robot=robot)) < 1.6


def test_the_cloud_lies_on_the_thing():
    frame, _ = frame_of(ahead(1.5, 0.3))
    relief = Shaper().shape(frame).relief
    assert not len(relief.cloud(ALL_GROUND, last_scan(LEVEL).ranges, 4))  # Seen only this once.
    x, y, z = relief.cloud(ALL_GROUND, last_scan(ahead(1.5, 0.3)).ranges, 4).T
    assert len(x) > 100 and 1.45 < x.min() < x.max() < 1.85
    assert abs(y).max() < 0.55 and 0.04 < z.min() < z.max() < 0.33


@pytest.mark.parametrize('name', ['a box', 'a rail'])
def test_a_lidar_serves_as_well(name):
    terrain, rng = THINGS[name](1.8), np.random.default_rng(0)
    points = MOUNT.seen(Lidar([], terrain, Mount(0.7, x=-0.1)).sweep(START, rng))
    frame = dataclasses.replace(frame_of(terrain)[0], depth=None, points=points)
    ends = Shaper().shape(frame).relief.ends(ALL_GROUND)
    assert towards(ends) == pytest.approx(1.8, abs=0.1) and towards(ends, 0.5) == np.inf
