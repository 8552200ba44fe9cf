"""The default model: an SVM's opinion, reconsidered within the frame and held to what is known."""

import dataclasses

import numpy as np

from terrain_al.learning.distances import gaussian
from terrain_al.vision.descriptor import COLOUR, FRAME_SCALE, describe, smooth, summarise
from terrain_al.vision.familiarity import FAMILIAR, Familiarity
from terrain_al.vision.model import Model, as_score

LIKE_FRAMES = 0.25  # The share of a label's say that reaches only frames like its own.
FRAME_WIDTH = 4.5  # How far apart two frames' summaries are when they stop being alike.
# A further say in its own view alone. It lets a correction hold where it was made, and spares the
# model from bending to it everywhere else.
SAME_VIEW = 0.4
VIEW_WIDTH = 1.0
HIGH_VOTES = 3  # Of an obstacle above all ground, so that a wall's top outvotes its foot.
VETO = 0.25  # No vote overrules an SVM that is this sure of an obstacle.
LANDMARKS = 48
RIDGE = 0.06
SMOOTHING = 0.65


def frame_kernel(summaries: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the factor that the likeness of their frames puts on the kernel of two windows."""
    like, same = (
        gaussian(summaries / width, others / width) for width in (FRAME_WIDTH, VIEW_WIDTH)
    )
    return 1 - LIKE_FRAMES + LIKE_FRAMES * like + SAME_VIEW * same


@dataclasses.dataclass(frozen=True, eq=False)
class Segmenter(Model):
    """A Gaussian SVM on the descriptors of a frame's cells, and the labels that it knows."""

    projection: np.ndarray  # (d, p): from a descriptor to the kernel's space.
    centres: np.ndarray  # (m, p)
    summaries: np.ndarray  # (m, s): of each centre's frame.
    weights: np.ndarray  # (m,)
    familiarity: Familiarity

    ready = True

    def decide(self, descriptors: np.ndarray, summaries: np.ndarray) -> np.ndarray:
        frames, windows, size = descriptors.shape
        kernel = gaussian(descriptors.reshape(-1, size) @ self.projection, self.centres)
        weights = self.weights * frame_kernel(summaries, self.summaries)
        return (kernel.reshape(frames, windows, -1) @ weights[..., None])[..., 0]

    def _score(self, bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells = describe(bgr)
        grid, descriptors = cells.shape[1:], cells.reshape(len(cells), -1).T
        cells[COLOUR] -= self.familiarity.light_change(descriptors)[:, None, None]
        opinion = self.decide(descriptors[None], summarise(cells)[None])[0]
        high = (self.familiarity.above(descriptors) > 0) & (opinion < 0)
        appearance = reconsider(descriptors, opinion, np.where(high, HIGH_VOTES, 1))
        # The SVM sees where a cell lies, so it may take ground away but never add any.
        decision = np.minimum(appearance, opinion + VETO)

        planes = np.reshape([decision, *self.familiarity.distances(descriptors)], (3, *grid))
        decision, from_ground, from_obstacles = smooth(planes, SMOOTHING)
        known = np.minimum(from_ground, from_obstacles) <= FAMILIAR
        return as_score(np.minimum(decision, FAMILIAR - from_ground)), known * np.uint8(255)


def reconsider(descriptors: np.ndarray, opinion: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Return for each cell of a frame the SVM's verdict on the cells that look like it.

    This is a ridge regression of the verdicts on appearance alone, weighted by `votes`. A bush on
    the path is outvoted by the bushes beside it, and sunlit ground is carried by the rest.
    """
    looks = descriptors * FRAME_SCALE
    looks -= looks.mean(0)
    # Steps of the golden ratio spread the landmarks evenly over a grid of any width.
    spots = (np.arange(LANDMARKS) * 0.618034 % 1 * len(looks)).astype(int)
    kernel = gaussian(looks, looks[spots])
    weighted = kernel * votes.astype(np.float32)[:, None]
    gram = weighted.T @ kernel + RIDGE * np.eye(LANDMARKS)
    return kernel @ np.linalg.solve(gram, np.tanh(12 * opinion) @ weighted).astype(np.float32)
