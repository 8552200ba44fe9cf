"""A simple driver that sees only the scan, for trying courses without ROS or Nav2."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain_al.geometry.beams import DIRECTIONS
from terrain_al.geometry.pose import Pose
from terrain_al.simulation.courses import ROBOT_RADIUS, Course
from terrain_al.simulation.render import Exposure

PERIOD = 0.2  # Seconds between frames.
_SPEED, _TURN_RATE = 0.75, 1.0  # m/s, rad/s.
_MOST_STEPS = 300
_LANE = ROBOT_RADIUS + 0.12  # Half the width that the driver wants free.
_LOOK_AHEAD, _STOP_SHORT, _ARRIVED = 2.2, 0.45, 0.2
_HEADINGS = np.radians(np.arange(-120, 121, 3))


class Outcome(NamedTuple):
    """How a run ended: 'crossed', 'crashed' or 'stuck', and the least gap to anything (m)."""

    result: str
    clearance: float


def drive(course: Course, sense: Callable[[Exposure, float, Pose], np.ndarray]) -> Outcome:
    """Steer for the goal, round what is in the ranges that `sense(seen, seconds, pose)` gives."""
    pose, aim, clearance = course.start, 0.0, math.inf
    for step in range(_MOST_STEPS):
        seconds, goal = step * PERIOD, pose.towards(course.waypoint(pose))
        clearance = min(clearance, course.clearance(pose, seconds))
        if clearance <= 0 or math.hypot(goal.x, goal.y) < _ARRIVED:
            return Outcome('crossed' if clearance > 0 else 'crashed', clearance)
        free = _free_lanes(sense(course.shoot(pose, seconds), seconds, pose))
        wanted = np.minimum(free, math.hypot(goal.x, goal.y) + _STOP_SHORT)
        # The last term keeps it to one side of an obstacle that is straight ahead.
        off = 0.6 * abs(_HEADINGS - math.atan2(goal.y, goal.x)) + 0.4 * abs(_HEADINGS - aim)
        aim = float(_HEADINGS[(wanted - off).argmax()])
        turn = float(np.clip(aim, -_TURN_RATE * PERIOD, _TURN_RATE * PERIOD))
        clear = free[abs(_HEADINGS - turn).argmin()] > _STOP_SHORT and abs(aim) < 0.5
        heading, ahead, aim = pose.heading + turn, _SPEED * PERIOD * clear, aim - turn
        pose = Pose(pose.x + ahead * math.cos(heading), pose.y + ahead * math.sin(heading), heading)
    return Outcome('stuck', clearance)


def _free_lanes(ranges: np.ndarray) -> np.ndarray:
    """Return how far the robot could go straight on each of the headings."""
    hit = np.isfinite(ranges)
    lanes = ranges[hit] * DIRECTIONS[hit] * np.exp(-1j * _HEADINGS[:, None])
    in_lane = (abs(lanes.imag) < _LANE) & (lanes.real > 0)
    return np.where(in_lane, lanes.real, np.inf).min(axis=1, initial=_LOOK_AHEAD)
