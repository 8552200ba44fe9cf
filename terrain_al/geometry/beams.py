"""The scan's 720 directions, and the few operations on arrays that have a value for each."""

import math

import numpy as np

BEAMS = 720
ANGLE_MIN, ANGLE_STEP = -math.pi, 2 * math.pi / BEAMS
BEARINGS = ANGLE_MIN + ANGLE_STEP * np.arange(BEAMS)
DIRECTIONS = np.exp(1j * BEARINGS).astype(np.complex64)  # A point on the ground is x + iy.
CONTACT = 0.05  # Metres: inside any robot.


def as_beam(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the bearing of points, counted in beams and their fractions."""
    return (np.arctan2(y, x) - ANGLE_MIN) / ANGLE_STEP


def beam_of(points: np.ndarray) -> np.ndarray:
    """Return the beam that each point lies on."""
    return (as_beam(points.real, points.imag) + 0.5).astype(np.intp) % BEAMS


def spread(first: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List `count` beams from each `first`: return each one's position in `first`, and itself."""
    source = np.arange(len(first)).repeat(count)
    return source, (first - count.cumsum() + count)[source] + np.arange(len(source))


def nearest(beams: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Return the least of the ranges on each beam, or inf."""
    least = np.full(BEAMS, np.inf, np.float32)
    np.minimum.at(least, beams % BEAMS, ranges.astype(np.float32))
    return least


def widened(at: np.ndarray, half: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `spread` for things that reach `half` beams to either side of the bearings `at`."""
    first = np.rint(at - half).astype(int)
    return spread(first, np.rint(at + half).astype(int) - first + 1)


def nearest_of_wide(at: np.ndarray, half: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Return the least range on each beam of such things, or inf."""
    thing, beam = widened(at, half)
    return nearest(beam, ranges[thing])


def rolled(values: np.ndarray, turn: int) -> np.ndarray:
    """Return a value for each beam, moved on by `turn` beams."""
    return np.concatenate([values[-turn:], values[:-turn]])  # np.roll takes ten times as long.
