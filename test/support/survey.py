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
