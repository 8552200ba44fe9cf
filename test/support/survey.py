"""A robot in the rendered world whose masks are exact, so that only the map is tested."""

import math

import numpy as np

from terrain_al.geometry.beams import BEARINGS, DIRECTIONS
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import Solid

LENS, MOUNT = Lens.pinhole(320, 240, math.radians(80)), Mount(0.6, pitch=0.2)
EMPTY = Renderer([], LENS)


def box(x, y=0.0, side=0.4, height=0.5):
    """A box whose near face is at x."""
    return Solid('box', 'crate', x + side / 2, y, height / 2, side / 2, height / 2)


def towards(scan, bearing=0.0):
    return scan.ranges[np.abs(BEARINGS - bearing).argmin()]


def ends(scan):
    hit = np.isfinite(scan.ranges)
    return scan.ranges[hit] * DIRECTIONS[hit]


class Survey:
    """Each `see` is one frame. The first few, of open ground, have been seen already."""

    def __init__(self, *, odometry=True, rate=10, mount=MOUNT, radius=0.0, start=Pose()):  # noqa: B008
        self.surveyor, self.mount = Surveyor(LENS, mount, radius=radius), mount
        self.odometry, self.period, self.seconds, self.pose = odometry, 1 / rate, 100.0, start
        self.see(frames=3)

    def see(self, *solids, frames=1, ahead=0.0, turn=0.0):
        """Return the scan after some frames, before each of which the robot moves by a step."""
        for _ in range(frames):
            at = self.pose.place(Mount(0, x=ahead))
            self.pose = Pose(at.x, at.y, self.pose.heading + turn)
            self.show(EMPTY.render(self.pose, self.mount, passing=solids)[1])
        return self.scan

    def show(self, mask):
        self.seconds += self.period
        pose = self.pose if self.odometry else None
        self.scan = self.surveyor.scan(mask, self.mount, self.seconds, pose)
        return self.scan

    def cell(self, x, y):
        grid, cells = self.surveyor.map.grid, self.surveyor.map.draw(self.scan)
        return cells[int((y + grid.half) / grid.resolution), int((x + grid.half) / grid.resolution)]


def true_ranges(solids, pose, mount, bearings, reach):
    """Return, to 5 mm, how far from the base the ground is first covered or hidden, or +inf."""
    steps = np.arange(0.005, reach, 0.005, dtype=np.float32)
    camera, turn = pose.place(mount), bearings[:, None] + pose.heading
    dx, dy = pose.x + np.cos(turn) * steps - camera.x, pose.y + np.sin(turn) * steps - camera.y
    eye, dz = (camera.x, camera.y, camera.height), np.full_like(dx, -camera.height)
    hidden = np.zeros(dx.shape, bool)
    for solid in solids:
        # Only beams that pass close to a solid need the full test.
        aside = np.sin(turn[:, 0]) * (solid.x - pose.x) - np.cos(turn[:, 0]) * (solid.y - pose.y)
        near = np.abs(aside) < 1.5 * solid.radius + math.hypot(mount.x, mount.y)
        hidden[near] |= solid.distances(eye, dx[near], dy[near], dz[near]) <= 1
    return np.where(hidden.any(axis=1), steps[hidden.argmax(axis=1)], np.inf)
