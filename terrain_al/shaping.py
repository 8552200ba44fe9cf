"""From a frame's depth to its relief, for the node, the commands and Python alike."""

import dataclasses
import math
from typing import TypeVar

import numpy as np

from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.geometry.depth import COLUMNS, ROWS, DepthGrid, Rays
from terrain_al.geometry.ground import Noise
from terrain_al.geometry.levelling import Leveller
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.relief import Relief
from terrain_al.geometry.robot import Robot

_LEVELLING_PERIOD = 0.5  # Seconds.

AnyFrame = TypeVar('AnyFrame', bound=Frame)


class Shaper:
    """Reads one camera's depth. `body` is the text of the robot's outline in the frame.

    A frame with no mount gets the height, pitch and roll that the depth has shown of late, and the
    rest from `placed`. With `handheld`, each frame is levelled by itself.
    """

    def __init__(
        self,
        robot: Robot | None = None,
        *,
        body: str = '',
        placed: Mount | None = None,
        handheld: bool = False,
    ) -> None:
        self.robot, self.body, self.placed = robot or Robot(), body, placed or Mount(0.0)
        self.objection = ''  # How the depth disagrees with the mount, if it does.
        self._handheld, self._leveller, self._levelled = handheld, Leveller(), -math.inf
        self.found: Mount | None = None  # The mount by the depth.
        self._held = False  # Once the fits agree, a long look at a ramp must not change the mount.
        self._grid: tuple[object, DepthGrid] | None = None
        self._rays: Rays | None = None

    def shape(self, frame: AnyFrame) -> AnyFrame:
        """Return the frame with its `relief` and `mount`, or as it is if it has no depth."""
        if frame.points is not None:
            grid = self._grid_for(frame, (ROWS, COLUMNS))
            depth = grid.read(grid.image_of(frame.points))
        elif frame.depth is not None:
            if frame.depth.ndim != 2 or frame.depth.dtype.kind != 'f':
                raise InputError('depth must be a (height, width) array of floats, in metres')
            grid = self._grid_for(frame, frame.depth.shape)
            depth = grid.read(frame.depth)
        else:
            return frame
        seconds = (frame.stamp_ns or 0) / 1e9
        if self._handheld or not (seconds and 0 <= seconds - self._levelled < _LEVELLING_PERIOD):
            self._levelled = seconds
            self._level(frame, (grid.rays[::2, ::2] * depth[::2, ::2, None]).reshape(-1, 3))
        if not (mount := frame.mount or self.found):
            raise InputError(
                'the depth shows no ground to find the mount from: '
                "face open ground, or give the camera's height and pitch"
            )
        if not self._rays or (self._rays.grid, self._rays.mount) != (grid, mount):
            self._rays = Rays(grid, mount)
        relief = Relief(self._rays, depth, self.robot, Noise())
        return dataclasses.replace(frame, mount=mount, relief=relief)

    def _level(self, frame: Frame, points: np.ndarray) -> None:
        fit = self._leveller.add(points)
        if (found := fit if self._handheld else self._leveller.usual) and not self._held:
            self.found, self._held = found, self._leveller.settled and not self._handheld
        if self.found:
            placed = self.placed
            self.found = dataclasses.replace(self.found, yaw=placed.yaw, x=placed.x, y=placed.y)
        mount = frame.mount or self.found
        self.objection = self._leveller.objection(mount) if mount else ''

    def _grid_for(self, frame: Frame, shape: tuple[int, ...]) -> DepthGrid:
        if not frame.lens:
            raise InputError("depth needs the camera's calibration")
        key = frame.lens, shape, self.body
        if not self._grid or self._grid[0] != key:
            self._grid = key, DepthGrid(*key)
        return self._grid[1]
