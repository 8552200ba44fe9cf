"""Labels that the operator placed, which always hold at their spot in their own view.

The SVM weighs a correction against all other labels, and may be outvoted. An operator who taps a
wrong spot must see it change, so that one window is set outright, for as long as both the view and
the window look as they did. If something steps onto the spot, they no longer do.
"""

import dataclasses

import numpy as np

from terrain_al.features.describer import FeatureGrid
from terrain_al.model.trainer import Labels


@dataclasses.dataclass(frozen=True, eq=False)
class Corrections:
    """The placed labels, oldest first, and how nearly a view and a window must repeat theirs."""

    labels: Labels
    scale: np.ndarray
    same_view: float
    same_window: float

    def apply(self, grid: FeatureGrid, decision: np.ndarray, size: np.ndarray) -> None:
        """Set the windows in a frame's decision values. `size` is theirs over the frame's."""
        apart = np.linalg.norm(self.labels.examples.summaries - grid.summary, axis=1)
        if not (here := np.flatnonzero(apart < self.same_view)).size:
            return
        (descriptors, places, _), signs, _ = self.labels.of(here)
        same = (
            np.linalg.norm((grid.at(places) - descriptors) * self.scale, axis=1) < self.same_window
        )
        for place, sign in zip(places[same], signs[same], strict=True):
            # With half a value more on each side, enlarging the plane leaves the whole window set.
            left, top = np.maximum((place - size / 2) * decision.shape[::-1] - 0.5, 0).astype(int)
            right, bottom = np.ceil((place + size / 2) * decision.shape[::-1] + 0.5).astype(int)
            window = decision[top:bottom, left:right]
            window[:] = sign * np.maximum(sign * window, 0.5)
