"""Several cameras on one map, and the costs that it gives. The masks are exact."""

import dataclasses
import math

import numpy as np
import pytest
from support.survey import EMPTY, LENS, MOUNT, box, towards

from terrain_al.geometry.beams import CONTACT
from terrain_al.geometry.local_map import LocalMap
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.textures import MAP_SCALE, ground_map

MOUNTS = {'front': MOUNT, 'rear': Mount(0.4, 0.3, yaw=math.pi, x=-0.1)}
RADIUS, BEHIND = 0.25, -math.pi
BOXES = box(2), box(-1.9)


class Rig:
    def __init__(self, *, odometry=True):
        self.map = LocalMap(4, RADIUS, cameras=list(MOUNTS))
        self.surveyors = {
            n: Surveyor(LENS, m, shared=self.map, camera=n) for n, m in MOUNTS.items()
        }
        self.seconds, self.pose, self.odometry = 100.0, Pose(), odometry

    def see(self, *solids, rounds=4, cameras=MOUNTS, blind=(), late=0.0):
        """The rear camera's frames are `late`."""
        for _ in range(rounds):
            self.seconds += 0.1
            for name in cameras:
                mask = EMPTY.render(self.pose, MOUNTS[name], passing=solids)[1] * (
                    name not in blind
                )
                seconds = self.seconds - late * (name == 'rear')
                pose = self.pose if self.odometry else None
                scan = self.surveyors[name].scan(mask, MOUNTS[name], seconds, pose)
        return scan


@pytest.mark.parametrize('odometry', [True, False])
@pytest.mark.parametrize('late', [0, 0.6])
def test_one_scan_has_what_each_camera_sees(odometry, late):
    scan = Rig(odometry=odometry).see(*BOXES, late=late)
    assert [towards(scan), towards(scan, BEHIND)] == pytest.approx([2, 1.5], abs=0.05)
    assert towards(scan, 0.4) == towards(scan, 2.8) == np.inf
    assert np.isnan(towards(scan, 1.5)) and not scan.unseeing


@pytest.mark.parametrize('fault', [{'cameras': ['front']}, {'blind': ['rear']}], ids=str)
def test_a_dead_or_blind_camera_blocks_its_own_sector_until_it_is_back(fault):
    rig = Rig()
    rig.see(*BOXES)
    scan = rig.see(*BOXES, **fault)
    assert scan.unseeing == ('rear',) and not scan.blocked
    assert RADIUS < np.float32(scan.range_min) == towards(scan, 2.8) < RADIUS + 0.01
    assert towards(scan) == pytest.approx(2, abs=0.05) and towards(scan, 0.4) == np.inf
    assert towards(rig.see(*BOXES, rounds=1), BEHIND) == pytest.approx(1.5, abs=0.05)


def test_a_camera_that_never_came_blocks_all_that_no_other_sees():
    scan = Rig().see(cameras=['front'])
    assert towards(scan) == np.inf and max(towards(scan, b) for b in (1.5, -1.5, 3)) < RADIUS + 0.01


def test_with_no_camera_left_the_robot_stops_altogether():
    rig = Rig()
    rig.see()
    scan = rig.see(cameras=['front'], blind=['front'])
    assert scan.blocked and towards(scan) == towards(scan, 3) == np.float32(CONTACT)


def test_a_thing_that_one_camera_saw_goes_when_another_sees_it_gone():
    rig = Rig()
    rig.see(box(1.5), rounds=10)
    for _ in range(12):
        rig.pose = rig.pose._replace(heading=rig.pose.heading + math.pi / 12)
        scan = rig.see(box(1.5), rounds=1)
    assert towards(scan, BEHIND) == pytest.approx(1.5, abs=0.05)
    assert not len(rig.see(rounds=6).marks)


@pytest.mark.parametrize('lens', [LENS, dataclasses.replace(LENS, distortion=(-0.15, 0.02, 0, 0))])
def test_costs_lie_where_their_kinds_do_in_the_odometry_and_are_remembered(lens):
    mount, thing = Mount(0.8, 0.4, x=0.2), box(7.5, 2.2)
    renderer, surveyor = Renderer([], lens, garden=True), Surveyor(lens, mount)
    for step in range(20):
        pose = Pose(5 + 0.03 * step, 1.0, 1.0 - 0.1 * step)
        seen = renderer.shoot(pose, mount, passing=[thing])
        scan = surveyor.scan(seen.mask, mount, step / 10, pose, kinds=seen.kinds)
    by_id, grid = np.array([80, 80, 80, 0, 40, 80], np.int8), surveyor.map.grid
    cells, corner = grid.costs(scan.marks, by_id)
    rows, columns = np.indices(cells.shape) + 0.5
    x, y = corner.real + columns * grid.resolution, corner.imag + rows * grid.resolution
    kinds = ground_map(garden=True).kinds
    true = by_id[
        kinds[
            np.rint(y * MAP_SCALE).astype(int) + len(kinds) // 2, np.rint(x * MAP_SCALE).astype(int)
        ]
    ]
    ground = (cells >= 0) & (cells < 100)
    assert set(cells[ground]) == {0, 40, 80} and np.mean(cells[ground] == true[ground]) > 0.95
    assert (cells[x < 4] == -1).all()
    assert np.hypot(x - thing.x, y - thing.y)[cells == 100].min() < 0.3
