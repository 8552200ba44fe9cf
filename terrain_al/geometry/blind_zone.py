"""What the bottom edge of a frame says about the ground that lies nearer.

A thing that covers that edge, the rim, stands somewhere between it and the camera. Points are
x + iy in the base frame.
"""

import dataclasses
import math

import cv2
import numpy as np

from terrain_al.geometry.beams import ANGLE_STEP, BEAMS, DIRECTIONS
from terrain_al.geometry.scanner import Sighting


@dataclasses.dataclass(frozen=True)
class BlindRules:
    """How to read the rim. Metres and radians."""

    beside: float = 0.15  # A remembered mark this close to a covered ray is what covers it,
    behind: float = 0.25  # even if it lies this far past the ray's end.
    flank: float = 0.3  # Outside the robot's lane, the ray may also meet that thing's unseen side.
    margin: float = math.radians(6)  # Directions this close together are one.
    foot: float = 1.6  # A foot within this many times the rim's distance runs on into the zone.
    lane: float = 0.2  # Half the width of a robot that has not given its radius.
    room: float = 0.15  # Guesses begin this far outside the robot, so that it can still turn.
    spacing: float = 0.05
    speck: float = math.radians(4)  # What covers less of the rim, and is not tall, is no thing.
    drift: float = math.radians(15)  # How far a thing can move along the rim between two frames.


class Covering:
    """Counts, for each beam, the frames in a row in which a thing has covered the rim there."""

    def __init__(self, rules: BlindRules) -> None:
        self._speck, self._drift = (
            np.ones((1, round(angle / ANGLE_STEP) | 1), np.uint8)
            for angle in (rules.speck, 2 * rules.drift)
        )
        self._frames = np.zeros((1, 2 * BEAMS), np.float32)

    def count(self, sighting: Sighting, weight: float) -> np.ndarray:
        """Add a sighting that is worth `weight` frames, and return the counts."""
        # The beams are laid out twice, so that a thing behind the robot is not cut in two.
        covered, tall = (np.tile(each, (1, 2)) for each in (sighting.covered, sighting.tall))
        wide = cv2.morphologyEx(covered.view(np.uint8), cv2.MORPH_OPEN, self._speck)
        self._frames = (cv2.dilate(self._frames, self._drift) + np.float32(weight)) * (wide | tall)
        return self._frames.reshape(2, BEAMS).max(axis=0)


class Rim:
    """The near edge of one sighting, as the camera sees it."""

    def __init__(self, sighting: Sighting, rules: BlindRules) -> None:
        view, mount = sighting.view, sighting.mount
        self._rules, self._camera = rules, complex(mount.x, mount.y)
        self._back = complex(math.cos(mount.yaw), -math.sin(mount.yaw))
        rays = self._from_camera(view.near[view.ahead] * DIRECTIONS[view.ahead])
        order = np.argsort(np.angle(rays))
        self._angles, self._lengths = np.angle(rays)[order], abs(rays)[order]
        self._covered = self._angles[sighting.covered[view.ahead][order]]
        self._tall = self._angles[sighting.tall[view.ahead][order]]

    def over(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Return the distance of points from the camera, and that of the rim in their direction
        (0 out of view). Then tell whether anything covers it there, and whether a tall thing does.
        """
        rays, margin = self._from_camera(points), self._rules.margin
        angle = np.angle(rays)
        covered, tall = (
            np.searchsorted(each, angle + margin) > np.searchsorted(each, angle - margin)
            for each in (self._covered, self._tall)
        )
        rim = np.interp(angle, self._angles, self._lengths, left=0, right=0)
        return abs(rays), rim, covered, tall

    def guesses(
        self, covered: np.ndarray, feet: np.ndarray, known: np.ndarray | None, radius: float
    ) -> np.ndarray:
        """Return points all along the rays to the `covered` rim that nothing else explains.

        `feet` are the marks in view, and `known` those remembered, or None without odometry. With
        no memory, whatever the robot drives past would seem to leap at it, so only the lane counts.
        """
        rules, rays = self._rules, self._from_camera(covered)
        rays = rays[np.argsort(np.angle(rays))]
        counts = abs((rays + self._camera * self._back).imag) < max(radius, rules.lane)
        if known is not None:
            beside = np.where(counts, rules.beside, rules.flank)
            counts |= ~self._alongside(rays, self._from_camera(feet))
            counts &= ~self._explained(rays, self._from_camera(known), beside)
        shares = np.arange(0, 1, rules.spacing / max(self._lengths.max(), rules.spacing))
        along = (rays[counts, None] * shares).ravel()
        points = along[abs(along) > rules.room] / self._back + self._camera
        return points[abs(points) > radius + rules.room]

    def _from_camera(self, points: np.ndarray) -> np.ndarray:
        return (points - self._camera) * self._back

    def _alongside(self, rays: np.ndarray, feet: np.ndarray) -> np.ndarray:
        """Tell which of the sorted rays end on something like a hedge that runs past the robot.

        Its foot shows beside the rim that it covers. The side of an upright thing does not.
        """
        rules, found = self._rules, np.zeros(len(rays), bool)
        angles, at = np.angle(rays), np.angle(feet)
        for run in np.split(
            np.arange(len(rays)), np.flatnonzero(np.diff(angles) > rules.margin) + 1
        ):
            off = np.maximum(angles[run[0]] - at, at - angles[run[-1]])
            beside = (off > rules.margin / 2) & (off < rules.margin)
            found[run] = (abs(feet[beside]) < rules.foot * abs(rays[run]).max()).any()
        return found

    def _explained(self, rays: np.ndarray, known: np.ndarray, beside: np.ndarray) -> np.ndarray:
        rules, length = self._rules, np.maximum(abs(rays), 1e-3)[:, None]
        apart = rays.conj()[:, None] / length * known[abs(known) < length.max() + rules.behind]
        on_ray = (abs(apart.imag) < beside[:, None]) & (apart.real > 0)
        return (on_ray & (apart.real < length + rules.behind)).any(axis=1)
