"""How far a scan reaches."""

import math

from terrain_al.geometry.grid import Grid
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.scan import Scanner

_PITCH_ERROR, _OVERSHOOT = math.radians(2), 4 / 3
_BOUNCE = 0.2  # A smaller change of height, as a share of it, does not change the range.


def default_range_max(height: float) -> float:
    """Return the range that a pitch error of 2 degrees stretches by a third: about 7 heights."""
    # With t the error's tangent, r becomes h (r + h t) / (h - r t). Solve for _OVERSHOOT r.
    t, spare = math.tan(_PITCH_ERROR), _OVERSHOOT - 1
    root = math.sqrt(spare**2 - 4 * _OVERSHOOT * t**2)
    return height * (spare + root) / (2 * _OVERSHOOT * t)


class Reach:
    """The range and the grid for one lens at about one height. `range_max` is 0 for the default."""

    def __init__(self, scanner: Scanner, mount: Mount, range_max: float) -> None:
        self._scanner, self._height = scanner, mount.height
        self.range_max = range_max or default_range_max(mount.height)
        self.view = scanner.view(mount, self.range_max)
        self.grid = Grid(self.range_max)

    def serves(self, scanner: Scanner, mount: Mount) -> bool:
        """Tell whether it still holds for that lens and mount."""
        steady = abs(mount.height - self._height) <= _BOUNCE * self._height
        return steady and scanner is self._scanner
