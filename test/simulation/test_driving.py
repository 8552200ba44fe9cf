import itertools
import math

import numpy as np
import pytest
from support.ros import open_graph
from support.rover import MOUNT, WORLD, Rover, taught_session

from terrain_al.simulation.driving import Course, all_clear
from terrain_al.simulation.scene import FOREIGN


def course(seed):
    return Course(seed, WORLD.camera, WORLD.mount)


@pytest.fixture
def rover():
    with open_graph() as graph:
        started = Rover(graph, session=taught_session(graph), **MOUNT)
        started.first_scan(next(iter(WORLD)).bgr)
        yield started


def travel(steps, count):
    poses = list(itertools.islice(steps, count))
    return math.dist(poses[0][:2], poses[-1][:2]), poses[-1]


@pytest.mark.parametrize('seed', range(4))
def test_the_driver_crosses_a_course_on_the_scan_alone(rover, seed):
    assert bool(set(course(seed).kinds) & set(FOREIGN)) == bool(seed % 2)
    result = course(seed).drive(rover.sense).result
    if (seed, result) == (3, 'stuck'):
        pytest.xfail('the driver gets stuck on this course, as docs/nav2.md reports')
    assert result == 'crossed'


@pytest.mark.parametrize('seed', range(4))
def test_the_same_driver_crashes_on_an_all_clear_scan(seed):
    assert course(seed).drive(all_clear).result == 'crashed'


def test_the_driver_stops_while_the_lens_is_covered(rover):
    covered = False
    dark = np.random.default_rng(0).integers(0, 12, (240, 320, 3), np.uint8)
    steps = course(0).steps(lambda bgr: rover.sense(dark if covered else bgr))
    distance, pose = travel(steps, 5)
    assert distance > 0.3
    covered = True
    assert travel(steps, 5) == (0, pose)
    covered = False
    assert travel(steps, 5)[0] > 0.3


def test_the_driver_stops_when_the_node_dies(rover):
    patience = 60
    steps = course(0).steps(lambda bgr: rover.sense(bgr, patience))
    distance, pose = travel(steps, 5)
    assert distance > 0.3
    rover.node.kill()
    patience = 0.5
    assert travel(steps, 3) == (0, pose)
