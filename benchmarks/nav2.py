"""Drive the rendered world through the installed Nav2, with the file from `terrain-al nav2`.

It runs in real time, for about 7 minutes on each mount.
"""

import argparse
import contextlib
import functools
import io
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from benchmarks.timing import report, skip

if not find_spec('nav2_msgs'):
    skip('a sourced ROS 2 with Nav2')
sys.path.append(str(Path(__file__).parent.parent / 'test'))

import numpy as np
import yaml
from support.ros import open_graph
from support.rover import teach_park

from benchmarks import nav2_stack
from benchmarks.nav2_robot import Robot
from terrain_al import cli
from terrain_al.geometry.mount import Mount
from terrain_al.logs.world import WorldLog
from terrain_al.simulation.courses import ROBOT_HEIGHT, ROBOT_RADIUS, Course

LENS = WorldLog(size=(320, 240)).camera
ROBOT = {'robot.radius': ROBOT_RADIUS, 'robot.height': ROBOT_HEIGHT}
PATIENCE = 60  # Seconds for a course of 11 m.


def generate(home: Path, mount: Mount, options, *more: str) -> Path:
    words = ['nav2', options.params, '--out', home / 'nav2.yaml', '--fov-width', 80]
    words += ['--fov-height', 64, '--height', mount.height, '--pitch', mount.pitch, '--x', mount.x]
    words += ['--depth'] * (options.senses != 'colour') + list(more)
    with contextlib.redirect_stdout(io.StringIO()):
        cli.main([*map(str, words), '--delay', str(options.delay), '--distro', options.distro])
    return home / 'nav2.yaml'


def cross(graph, robot, navigator, course) -> tuple:
    goal = robot.begin(course)
    graph.spin(1.5)  # The costmaps follow the jump, and take their first scans.
    arrived = navigator.drive(*goal, lambda: robot.clearance <= 0 or robot.seconds > PATIENCE)
    result = 'collision' if robot.clearance <= 0 else 'crossed' if arrived else 'deadlock'
    return course.feature, result, f'{robot.clearance:.2f}', f'{robot.seconds:.0f}'


def stop_for(graph, robot, navigator, course, fault) -> tuple:
    """Cause a fault at full speed. Return the time until Nav2 says stop, and the way until rest."""
    goal, began, stopped = robot.begin(course), None, None
    graph.spin(1.5)

    def ended():
        nonlocal began, stopped
        if not began and robot.velocity[0] > 0.99:
            began = time.monotonic(), robot.pose.x
            fault()
        if began and robot.command.any():
            stopped = None
        elif began:
            stopped = stopped or time.monotonic()
        return time.monotonic() > began[0] + 3 if began else robot.seconds > PATIENCE

    navigator.drive(*goal, ended)
    if not stopped:
        return 'never' if began else 'never at 1 m/s', ''
    return f'{stopped - began[0]:.2f}', f'{robot.pose.x - began[1]:.2f}'


def faults(robot, node) -> dict:
    paper = np.random.default_rng(0).normal(130, 2, (8, 240, 320, 3)).astype(np.uint8)

    def cover():
        robot.spoil = lambda bgr: paper[int(bgr[-1].sum()) % len(paper)]

    def stick():
        kept = {}
        robot.spoil = functools.partial(kept.setdefault, 'picture')

    def cut():
        robot.has_depth = False

    return ({'Depth stops': cut} if robot.has_depth else {}) | {
        'Covered lens': cover,
        'Stuck camera': stick,
        'Dead node': node.kill,
    }


def start(graph, parameters: Path, mount: Mount, options, **given) -> tuple:
    """Start the node, the robot and Nav2. Return the node, the servers, and what `cross` takes."""
    monitor = yaml.safe_load(parameters.read_text())['collision_monitor']['ros__parameters']
    placed = {f'camera.{part}': getattr(mount, part) for part in ('height', 'pitch', 'x')}
    node = graph.start(**placed, **ROBOT, **given)
    robot = Robot(graph, LENS, options, monitor['cmd_vel_out_topic'])
    servers = nav2_stack.start(graph, parameters, monitor['cmd_vel_in_topic'])
    return node, servers, (graph, robot, nav2_stack.Navigator(graph))


def run(mount: Mount, options) -> bool:
    with open_graph() as graph:
        parameters = generate(graph.home, mount, options)
        session = teach_park(graph.home / 'park.db', mount)
        node, servers, stack = start(graph, parameters, mount, options, session=session)
        courses = {seed: Course(seed, LENS, mount, rough=options.rough) for seed in options.courses}
        rows = [(seed, *cross(*stack, course)) for seed, course in courses.items()]
        report([(f'Course, {mount.height} m up', 'With', 'Result', 'Least gap, m', 's'), *rows])
        stops = [
            (name, *stop_for(*stack, Course(0, LENS, mount, empty=True), fault))
            for name, fault in faults(stack[1], node).items()
        ]
        report([('Fault at 1 m/s', 'Seconds until Nav2 says stop', 'Metres until rest'), *stops])
        for server in servers:
            server.stop()
    crossed = sum(row[2] == 'crossed' for row in rows)
    print(f'Crossed {crossed} of {len(rows)} courses from {mount.height} m up.\n', flush=True)
    return crossed == len(rows) and all(distance for _, _, distance in stops)


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument('--heights', type=float, nargs='+', default=[0.3, 0.6, 1.0])
    parser.add_argument('--courses', type=int, nargs='*', default=range(20), help='their seeds')
    parser.add_argument('--rate', type=float, default=10, help="the camera's, in Hz")
    parser.add_argument('--delay', type=float, default=0.2, help='of each frame, in seconds')
    parser.add_argument('--imu', action='store_true', help='tell the node how the body pitches')
    parser.add_argument('--rough', action='store_true', help='with drops, rails and flat things')
    parser.add_argument('--senses', choices=['colour', 'depth', 'both'], default='colour')
    parser.add_argument('--distro', default='auto')
    parser.add_argument('--params', default=Path(__file__).with_name('nav2_params.yaml'))
    return parser


def main() -> int:
    options = make_parser(__doc__).parse_args()
    passed = [run(Mount(height, pitch=0.2, x=0.15), options) for height in options.heights]
    return int(not all(passed))


if __name__ == '__main__':
    sys.exit(main())
