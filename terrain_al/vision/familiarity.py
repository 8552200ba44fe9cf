"""How far a frame's cells are from anything labelled, allowing for a change of light."""

import numpy as np

from terrain_al.learning.distances import far_apart, nearest_distance
from terrain_al.vision.descriptor import COLOUR, FAMILIARITY_SCALE, RELATIVE_COLOUR, ROW

FAMILIAR = 2.5  # How far from the nearest label a cell may lie and still be known.
MOST_LABELS = 64  # Of each class. Bounds the time of a mask.
KINDS = 10  # This many labels, far apart, stand for the kinds of ground.
# The largest change of light that is allowed for: in log brightness, red and blue.
LIGHT_CHANGE = np.array([0.7, 0.18, 0.25], np.float32)
GOOD_FIT = 1.6  # A change of light must bring the near cells this close to the ground's labels.
HEADROOM = 0.1  # The share of the frame's height by which ground may lie above the other labels.
STRAYS = 0.15  # The highest labels of ground, up to this share of them, may be mistakes.
CLIMB = 20  # Distance per frame height above that.

_COUNTED = np.flatnonzero(FAMILIARITY_SCALE)
_SCALE = FAMILIARITY_SCALE[_COUNTED]


class Familiarity:
    """The colours and textures of the labels, from (n, d) descriptors of each class."""

    def __init__(self, ground: np.ndarray, obstacles: np.ndarray) -> None:
        kinds = ground[far_apart(_looks(ground), KINDS)]
        # Where one ground gives way to another, a cell shows a blend of the two.
        first, second = np.triu_indices(len(kinds), 1)
        blended = np.vstack([ground, (kinds[first] + kinds[second]) / 2])
        self._ground, self._obstacles = (
            looks[far_apart(looks, MOST_LABELS)] for looks in map(_looks, (blended, obstacles))
        )
        self._colours = kinds[:, COLOUR]
        self._top = np.sort(ground[:, ROW])[int(STRAYS * len(ground))] - HEADROOM

    def light_change(self, descriptors: np.ndarray) -> np.ndarray:
        """Return what the light has added to the log colours of a frame's (n, d) cells.

        Each guess is that the frame's usual colour is one of the labelled grounds. The guess that
        best fits the lower half wins, so driving from gravel onto grass is no change of light.
        """
        usual = descriptors[0, COLOUR] - descriptors[0, RELATIVE_COLOUR]
        guesses = np.zeros((len(self._colours) + 1, len(_SCALE)), np.float32)
        guesses[1:, COLOUR] = np.clip(usual - self._colours, -LIGHT_CHANGE, LIGHT_CHANGE)
        shifts = guesses * _SCALE
        near = _looks(descriptors[len(descriptors) // 2 :: 11]) - shifts[:, None]
        gaps = nearest_distance(near.reshape(-1, len(_SCALE)), self._ground)
        misfit = np.minimum(gaps, FAMILIAR).reshape(len(shifts), -1).mean(1)
        best = np.argmin(misfit + 0.1 * np.linalg.norm(shifts, axis=1))
        return guesses[best if misfit[best] < GOOD_FIT else 0, COLOUR]

    def distances(self, descriptors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each cell's distance from the labels of ground, and from those of obstacles."""
        looks = _looks(descriptors)
        from_ground = nearest_distance(looks, self._ground) + CLIMB * self.above(descriptors)
        return from_ground, nearest_distance(looks, self._obstacles)

    def above(self, descriptors: np.ndarray) -> np.ndarray:
        """Return how far each cell lies above the rows that hold ground, in frame heights."""
        return np.maximum(self._top - descriptors[:, ROW], 0)


def _looks(descriptors: np.ndarray) -> np.ndarray:
    return descriptors[:, _COUNTED] * _SCALE
