"""The whole way from one camera's masks to the scan."""

import functools

import numpy as np

from terrain_al.geometry.bumps import Bumps
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.local_map import LocalMap, Scan
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.painter import Painter
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.reach import default_range_max
from terrain_al.geometry.relief import Relief
from terrain_al.geometry.scanner import Scanner


class Surveyor:
    """Projects each mask onto the ground and adds it to a map.

    `mount` is the usual one, which sets the reach if `range_max` is 0. `body` is the text of the
    robot's outline in the frame, and `radius` that of the circle which it covers on the ground.
    One of several cameras is given the `shared` map, and its own name in it.
    """

    def __init__(
        self,
        lens: Lens,
        mount: Mount,
        *,
        body: str = '',
        range_max: float = 0,
        radius: float = 0,
        shared: LocalMap | None = None,
        camera: str = '',
    ) -> None:
        self.scanner, self._bumps = Scanner(lens, body), Bumps()
        self._camera = camera
        self.map = shared or LocalMap(range_max or default_range_max(mount.height), radius)
        self.view = self.scanner.view(mount, self.map.range_max)

    def scan(
        self,
        mask: np.ndarray,
        mount: Mount,
        seconds: float,
        pose: Pose | None = None,
        orientation: np.ndarray | None = None,
        relief: Relief | None = None,
        kinds: np.ndarray | None = None,
    ) -> Scan:
        """Return the scan after a mask. `orientation` turns the base frame into an IMU's world.

        A `relief` has measured where the ground lies, so it needs no IMU. `kinds` are painted
        on the map, for its costs.
        """
        if orientation is not None and not relief:
            mount = self._bumps.steady(mount, seconds, orientation)
        sighting = self.scanner.scan(mask, mount, self.map.range_max, relief)
        scan = self.map.add(sighting, seconds, pose, self._camera)
        if kinds is not None and not sighting.blind:
            self._painter.paint(self.map.grid, kinds, sighting)
        return scan

    @functools.cached_property
    def _painter(self) -> Painter:
        return Painter(self.scanner.lens)
