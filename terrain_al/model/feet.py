"""Moves the lower edge of each obstacle onto the edge that the picture shows there.

A range comes from the row in which the ground ends. The network places that row to within a
fiftieth of the frame's height, which is a tenth of the range at 3 m, and it errs on the near side.
"""

import dataclasses

import numpy as np

from terrain_al.features.network import SPOT


@dataclasses.dataclass(frozen=True)
class Feet:
    """How far a foot may move, in rows of the network's input, and to how sharp an edge."""

    up: int = 5
    down: int = 1
    # A foot lower in the frame than this share stays. It is near, so its range is good enough,
    # and the edge above it may be that of a body whose legs were missed.
    lowest: float = 0.6
    least: int = 12  # Levels. It must also be sharper than any step in the ground below.

    def snap(self, decision: np.ndarray, steps: np.ndarray) -> None:
        """Change a frame's fine plane of decision values, so that it is 0 on each clear foot."""
        ground = decision >= 0
        # A foot has three rows of obstacle above it, so that moving it never erases a thing.
        feet = ground[3:] > (ground[2:-1] | ground[1:-2] | ground[:-3])
        rows, columns = np.nonzero(feet[: int(self.lowest * len(ground)) - 2])
        rows += 2
        above, below = decision[rows, columns], decision[rows + 1, columns]
        at = (SPOT * (rows + 0.5 + above / (above - below)) + 0.5).astype(np.intp)
        reach = self.up + self.down + 1
        around = steps[np.arange(-self.up, self.down + SPOT + 1)[:, None] + at, columns]
        best, sharpest = around[:reach].argmax(0), around[:reach].max(0)
        clear = sharpest > np.maximum(around[reach + 1 :].max(0), self.least)
        foot, columns = (at + best - self.up)[clear] / SPOT - 0.5, columns[clear]
        near = rows[clear] + np.arange(-1, 3)[:, None]
        ramp = (near - foot) * (below - above)[clear]
        # Only the two rows beside the new foot, and those that it has passed, take the ramp.
        old = decision[near, columns]
        changed = (abs(near - foot) <= 1) | ((ramp < 0) != (old < 0))
        decision[near, columns] = np.where(changed, ramp, old)
