"""How far a frame's cells are from anything labelled, allowing for a change of light."""

import dataclasses

import numpy as np

from terrain_al.features.cells import COLOUR, RELATIVE_COLOUR, ROW
from terrain_al.learning.distances import far_apart, nearest_distance


@dataclasses.dataclass(frozen=True)
class Limits:
    """What is still familiar. Tuned on the scenes of docs/results.md."""

    familiar: float = 2.5  # How far from the nearest label a cell may lie and still be known.
    most_labels: int = 64  # Of each class. Bounds the time of a mask.
    kinds: int = 10  # This many labels, far apart, stand for the kinds of ground.
    # The largest change of light that is allowed for: in log brightness, red and blue.
    light_change: tuple[float, ...] = (0.7, 0.18, 0.25)
    good_fit: float = 1.6  # A change of light must bring the near cells this close to the labels.
    headroom: float = 0.1  # The share of the frame's height by which ground may lie above them.
    strays: float = 0.15  # The highest labels of ground, up to this share, may be mistakes.
    climb: float = 20  # Distance per frame height above that.


class Familiarity:
    """The colours and textures of the labels, from (n, d) descriptors of each class."""

    def __init__(
        self, ground: np.ndarray, obstacles: np.ndarray, scale: np.ndarray, limits: Limits
    ) -> None:
        self.limits, self._counted = limits, np.flatnonzero(scale)
        self._scale = scale[self._counted]
        kinds = ground[far_apart(self._looks(ground), limits.kinds)]
        # Where one ground gives way to another, a cell shows a blend of the two.
        first, second = np.triu_indices(len(kinds), 1)
        blended = np.vstack([ground, (kinds[first] + kinds[second]) / 2])
        self._ground, self._obstacles = (
            looks[far_apart(looks, limits.most_labels)]
            for looks in map(self._looks, (blended, obstacles))
        )
        self._colours = kinds[:, COLOUR]
        self._top = np.sort(ground[:, ROW])[int(limits.strays * len(ground))] - limits.headroom

    def light_change(self, descriptors: np.ndarray) -> np.ndarray:
        """Return what the light has added to the log colours of a frame's (n, d) cells.

        Each guess is that the frame's usual colour is one of the labelled grounds. The guess that
        best fits the lower half wins, so driving from gravel onto grass is no change of light.
        """
        limit = np.float32(self.limits.light_change)
        usual = descriptors[0, COLOUR] - descriptors[0, RELATIVE_COLOUR]
        guesses = np.zeros((len(self._colours) + 1, len(self._scale)), np.float32)
        guesses[1:, COLOUR] = np.clip(usual - self._colours, -limit, limit)
        shifts = guesses * self._scale
        near = self._looks(descriptors[len(descriptors) // 2 :: 11]) - shifts[:, None]
        gaps = nearest_distance(near.reshape(-1, len(self._scale)), self._ground)
        misfit = np.minimum(gaps, self.limits.familiar).reshape(len(shifts), -1).mean(1)
        best = np.argmin(misfit + 0.1 * np.linalg.norm(shifts, axis=1))
        return guesses[best if misfit[best] < self.limits.good_fit else 0, COLOUR]

    def distances(self, descriptors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each cell's distance from the labels of ground, and from those of obstacles."""
        looks = self._looks(descriptors)
        from_ground = nearest_distance(looks, self._ground)
        from_ground += self.limits.climb * self.above(descriptors)
        return from_ground, nearest_distance(looks, self._obstacles)

    def above(self, descriptors: np.ndarray) -> np.ndarray:
        """Return how far each cell lies above the rows that hold ground, in frame heights."""
        return np.maximum(self._top - descriptors[:, ROW], 0)

    def _looks(self, descriptors: np.ndarray) -> np.ndarray:
        return descriptors[:, self._counted] * self._scale
