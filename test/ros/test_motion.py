"""The node with odometry and an IMU, and with a camera that fails but goes on sending."""

import math

import numpy as np
import pytest
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, LaserScan
from support.rover import MOUNT, WORLD, Rover, taught_session
from support.survey import box, towards

from terrain_al.geometry.pose import Pose
from terrain_al.logs.messages import make_header, stamp_ns
from terrain_al.ros.diagnostics import ERROR, OK, WARN
from terrain_al.ros.messages import make_message
from terrain_al.simulation.render import Renderer

CRATE = Renderer([box(2)], WORLD.camera)
FRAME = CRATE.render(Pose(), WORLD.mount)[0]


def at(seconds):
    return make_header(make_message, round(seconds * 1e9))


def stopped(scan):
    return np.nanmax(scan.ranges) < 0.1


@pytest.fixture
def rover(graph):
    """A parked rover whose odometry and IMU are in use. Stamps near 1000 s pass for a bag."""
    started = Rover(graph, session=taught_session(graph), **MOUNT)
    started.pose, started.tilt = Pose(), (0.0, 0.0)
    started.repeat(FRAME, lambda: graph.status('scan').get('imu') == 'true')
    assert graph.status('scan')['odom'] == 'true' and graph.status('scan')['level'] == OK
    return started


def test_with_odometry_a_thing_stays_when_the_robot_turns_away(graph, rover):
    free = graph.listen(LaserScan, '/terrain_al/free')
    for step in range(20):
        rover.pose = Pose(heading=max(step - 4, 0) / 10)
        scan = rover.sense(CRATE.render(rover.pose, WORLD.mount, step)[0], at(1000 + step / 10))
    assert towards(scan, -1.5) == pytest.approx(2, rel=0.05) and graph.until(lambda: free)


def test_with_an_imu_a_bump_does_not_move_it(rover):
    for step in range(20):
        rover.tilt = 0.0, math.radians(-10 - 4 * (step >= 17))
        mount = WORLD.mount.tilted(0, rover.tilt[1] + math.radians(10))
        scan = rover.sense(CRATE.render(Pose(), mount, step)[0], at(1000 + step / 10))
    assert towards(scan) == pytest.approx(2, rel=0.1)


def test_a_parked_robot_may_repeat_its_picture_but_not_once_it_has_moved(graph, rover):
    assert not any(stopped(rover.sense(FRAME, at(1000 + step / 10))) for step in range(20))
    rover.pose = Pose(0.1)
    scan = rover.sense(FRAME, at(1002))
    assert stopped(scan) and not any(rover.mask_of(scan).data)
    assert 'stopping the robot' in rover.complaint(FRAME, 'picture stays the same')
    assert graph.status('camera')['level'] == ERROR
    assert not stopped(rover.sense(CRATE.render(rover.pose, WORLD.mount)[0]))


@pytest.mark.parametrize(('offset', 'words'), [(-10, 'over 1 s old'), (3600, 'in the future')])
def test_a_wrong_stamp_stops_the_robot_now_and_says_why(graph, rover, offset, words):
    def told():
        rover.send(FRAME, at(stamp_ns(graph.header()) / 1e9 + offset))
        graph.spin(0.1)
        return words in graph.status('scan')['message']

    graph.until(told)
    assert stopped(rover.scans[-1]) and graph.status('camera')['level'] == ERROR
    assert abs(stamp_ns(rover.scans[-1].header) - stamp_ns(graph.header())) < 5e9
    assert any(rover.masks[-1].data) and not stopped(rover.sense(FRAME))


def test_an_old_bag_plays_with_no_clock_but_is_said_to_be_one(graph, rover):
    rover.repeat(FRAME, lambda: 'over a day old' in graph.status('scan')['message'], at(1000))
    assert towards(rover.scans[-1]) > 1.5 and graph.status('scan')['level'] == WARN


def test_under_simulated_time_stamps_go_by_that_clock(graph):
    rover = Rover(graph, session=taught_session(graph), use_sim_time=True, **MOUNT)
    clock = graph.node.create_publisher(Clock, '/clock', 5)
    graph.node.create_timer(0.05, lambda: clock.publish(Clock(clock=at(500).stamp)))
    rover.repeat(FRAME, lambda: 'old' in graph.status('scan')['message'], at(490))
    rover.repeat(FRAME, lambda: graph.status('scan')['message'] == 'running', at(500))


def test_odometry_or_an_imu_that_cannot_be_used_is_named_and_the_scan_runs_on(graph, rover):
    rover.pose = rover.tilt = None
    message = rover.complaint(FRAME, '/odom is unused')
    assert message.startswith('running, but') and '/imu is unused' in message

    def send_nonsense():
        odometry, imu = Odometry(header=graph.header()), Imu(header=graph.header())
        odometry.pose.pose.position.x, imu.orientation_covariance[0] = math.nan, -1
        rover.odom.publish(odometry)
        rover.imu.publish(imu)

    graph.node.create_timer(0.02, send_nonsense)
    rover.complaint(FRAME, 'NaN')
    rover.complaint(FRAME, 'imu_filter_madgwick')
    assert towards(rover.sense(FRAME)) == pytest.approx(2, rel=0.05)
