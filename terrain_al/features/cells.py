"""The default descriptor of a frame's cells: what the network makes of them, and their colours."""

import dataclasses
import functools
from collections.abc import Sequence

import cv2
import numpy as np

from terrain_al.features import colours
from terrain_al.features.describer import Describer, Examples, FeatureGrid, places_of, squares
from terrain_al.features.faults import clipped
from terrain_al.features.network import CELL, EMBEDDING, INPUT, LOGITS, load_network
from terrain_al.frame import Frame
from terrain_al.images.sizes import resize
from terrain_al.images.windows import Box

COLUMNS, ROWS = INPUT[0] // CELL, INPUT[1] // CELL
GROUPS = {
    'opinions': LOGITS[:3],  # The network's logits, squashed to lie between -1 and 1.
    'embedding': tuple(f'embedding {number}' for number in range(EMBEDDING)),
    'hue': colours.HUES,
    'colour': colours.MEANS,
    'histogram': colours.BINS,
}
NAMES = tuple(name for group in GROUPS.values() for name in group)
# These index both a descriptor and the fine planes, of which VOID is the last.
OPINIONS = slice(0, 3)
LEVEL, PATH, THING, VOID = map(LOGITS.index, ('ground', 'path', 'thing', 'void'))
_SURELY_NOT, _PERHAPS = -0.46, -0.25  # The opinions of one chance in 8, and of one in 4.

NOTHING = (
    'the frame shows nothing usable: uncover or clean the lens, and keep the camera upright and '
    'facing the ground'
)


@dataclasses.dataclass(frozen=True)
class Cells(Describer):
    """Stretches a frame of any size over 40 by 28 cells."""

    most_void: float = -0.5  # The mean opinion of the lower half above which a frame is useless.
    # A large thing close by looks void too. The frame is usable all the same if this share of its
    # lower half is plainly ground: with at least this opinion, and at most this of being void.
    plain_share: float = 0.1
    plain_ground: float = 0.5
    plain_void: float = -0.85
    sure: float = 4.0  # The logit at which an opinion is three quarters of the way to certainty.
    hue_in_summary: float = 0.05  # Gives the frame's colour about the spread of the embedding.
    # Of light, red against green, and blue against yellow: 1.5 usual spreads, outdoors.
    bin_widths: tuple[float, float, float] = (0.7, 0.1, 0.15)

    sizes = (len(NAMES), EMBEDDING + len(colours.HUES))

    @functools.cached_property
    def version(self) -> str:
        return f'{self!r} 2, network {load_network().digest}'

    def side(self, shape: tuple[int, ...]) -> int:
        return -(-shape[1] // COLUMNS)

    def boxes(self, shape: tuple[int, ...]) -> np.ndarray:
        side, (down, across) = self.side(shape), np.indices((ROWS, COLUMNS)).reshape(2, -1) + 0.5
        lefts = (across * shape[1] / COLUMNS - side / 2).round().clip(0, shape[1] - side)
        tops = (down * shape[0] / ROWS - side / 2).round().clip(0, shape[0] - side)
        return squares(lefts.astype(int), tops.astype(int), side)

    def examples(self, picture: np.ndarray, boxes: Sequence[Box]) -> Examples:
        grid, places = self._describe(picture), places_of(boxes, picture.shape)
        return Examples(grid.at(places), places, np.tile(grid.summary, (len(boxes), 1)))

    def fault(self, frame: Frame) -> str:
        return NOTHING if self.describe(frame).emptiness > self.most_void else ''

    def convictions(self, grid: FeatureGrid) -> tuple[np.ndarray, np.ndarray]:
        around = np.ones((3, 3), np.uint8)
        obstacles = cv2.dilate(grid['ground'], around) < _SURELY_NOT
        return obstacles.ravel(), cv2.dilate(grid['thing'], around).ravel() > _PERHAPS

    def contrast(self, grid: FeatureGrid) -> np.ndarray:
        level, around = grid['ground'] + grid['path'], np.ones((3, 3), np.uint8)
        return cv2.morphologyEx(level, cv2.MORPH_GRADIENT, around).ravel()

    def _emptiness(self, lower: np.ndarray) -> float:
        plain = (lower[LEVEL] > self.plain_ground) & (lower[VOID] < self.plain_void)
        usable = np.count_nonzero(plain) > self.plain_share * plain.size
        return -1.0 if usable else float(lower[VOID].mean())

    def _describe(self, bgr: np.ndarray) -> FeatureGrid:
        small = resize(bgr, *INPUT)
        embedding, logits = load_network()(small)
        fine = np.tanh(logits / np.float32(self.sure))
        emptiness = self._emptiness(fine[:, ROWS:])  # A clipped patch spoils only itself.
        half = resize(small, INPUT[0] // 2, INPUT[1] // 2)
        fine[VOID][clipped(resize(half, *fine.shape[:0:-1]))] = 1
        opinions = resize(fine[OPINIONS].reshape(-1, fine.shape[2]), COLUMNS, 3 * ROWS)
        colour, hue = colours.colour_planes(half, COLUMNS, ROWS, self.bin_widths)
        planes = np.concatenate([opinions.reshape(3, ROWS, COLUMNS), embedding, colour])
        terrain = embedding[:, ROWS // 3 :].mean((1, 2))
        summary = np.concatenate([terrain, self.hue_in_summary * hue])
        steps = colours.colour_steps(small, fine.shape[2])
        return FeatureGrid(NAMES, planes, summary, fine, emptiness, steps)
