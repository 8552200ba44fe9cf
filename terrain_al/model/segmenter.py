"""The default model: an SVM's opinion, reconsidered within the frame and held to what is known."""

import dataclasses

import numpy as np

from terrain_al.features.cells import COLOUR, Cells, smooth, summarise
from terrain_al.frame import Frame
from terrain_al.learning.distances import far_apart, gaussian
from terrain_al.learning.svm import fit_svm
from terrain_al.model.base import Model, as_score
from terrain_al.model.familiarity import Familiarity, Limits
from terrain_al.model.trainer import Labels, Trainer


@dataclasses.dataclass(frozen=True)
class SegmenterTrainer(Trainer):
    """Trains the default model. Its numbers were tuned on the scenes of docs/results.md."""

    describer: Cells = dataclasses.field(default_factory=Cells)
    limits: Limits = dataclasses.field(default_factory=Limits)
    most_centres: int = 96  # Bounds the time of a mask, however many labels there are.
    jury: int = 20  # Fewer labels than this cannot overrule one of their number.
    doubted: float = -0.3  # The leave-one-out margin below which an answer counts less.
    discount: float = 1.0  # What is then added to the inverse of its penalty.
    like_frames: float = 0.25  # The share of a label's say that reaches only frames like its own.
    frame_width: float = 4.5  # How far apart two frames' summaries are when they stop being alike.
    same_view: float = 0.4  # A further say in its own view alone, so that a correction holds there.
    view_width: float = 1.0
    landmarks: int = 48  # Of the vote within a frame; 0 for no vote.
    ridge: float = 0.06
    high_votes: int = 3  # Of an obstacle above all ground, so that a wall's top outvotes its foot.
    veto: float = 0.25  # No vote overrules an SVM that is this sure of an obstacle.
    smoothing: float = 0.65

    @property
    def scale(self) -> np.ndarray:
        return self.describer.weights('svm')

    def train(
        self, labels: Labels, blank: Model, *, svm_c: float, projection: str
    ) -> tuple[Model, np.ndarray]:
        (descriptors, regions, summaries), signs = labels.examples, labels.signs
        matrix = self._projection(projection, regions, signs)
        points, frames = (regions @ matrix).astype(np.float64), summaries.astype(np.float64)
        kept = far_apart(points, self.most_centres)
        kernel = gaussian(points, points[kept]) * self.frame_kernel(frames, frames[kept])
        penalty = kernel[kept] + 1e-4 * np.eye(len(kept))
        weights, margins = fit_svm(kernel, signs, penalty, svm_c)
        # An answer that the others contradict may be a slip. A correction is meant to contradict.
        doubted = ~labels.insisted & (margins < self.doubted)
        if len(signs) >= self.jury and doubted.any():
            weights, _ = fit_svm(kernel, signs, penalty, 1 / (1 / svm_c + self.discount * doubted))
        classes = descriptors[signs > 0], descriptors[signs < 0]
        model = Segmenter(
            **vars(blank),
            tuning=self,
            projection=matrix,
            centres=points[kept].astype(np.float32),
            summaries=summaries[kept],
            weights=weights.astype(np.float32),
            likeness=self.describer.weights('frame'),
            familiarity=Familiarity(*classes, self.describer.weights('familiarity'), self.limits),
        )
        return model, margins

    def frame_kernel(self, summaries: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the factor that the likeness of their frames puts on the kernel of two windows."""
        like, same = (gaussian(summaries, others, w) for w in (self.frame_width, self.view_width))
        return 1 - self.like_frames + self.like_frames * like + self.same_view * same


@dataclasses.dataclass(frozen=True, eq=False)
class Segmenter(Model):
    """A Gaussian SVM on the descriptors of a frame's cells, and the labels that it knows."""

    tuning: SegmenterTrainer
    projection: np.ndarray  # (d, p): from a descriptor to the kernel's space.
    centres: np.ndarray  # (m, p)
    summaries: np.ndarray  # (m, s): of each centre's frame.
    weights: np.ndarray  # (m,)
    likeness: np.ndarray  # (d,): the features' weights in the vote.
    familiarity: Familiarity

    ready = True

    def decide(self, descriptors: np.ndarray, summaries: np.ndarray) -> np.ndarray:
        frames, windows, size = descriptors.shape
        kernel = gaussian(descriptors.reshape(-1, size) @ self.projection, self.centres)
        weights = self.weights * self.tuning.frame_kernel(summaries, self.summaries)
        return (kernel.reshape(frames, windows, len(self.centres)) @ weights[..., None])[..., 0]

    def _score(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        cells, tuning = self.describer.describe(frame).planes.copy(), self.tuning
        grid, descriptors = cells.shape[1:], cells.reshape(len(cells), -1).T
        cells[COLOUR] -= self.familiarity.light_change(descriptors)[:, None, None]
        opinion = self.decide(descriptors[None], summarise(cells)[None])[0]
        appearance = self._reconsider(descriptors, opinion) if tuning.landmarks else opinion
        # The SVM sees where a cell lies, so it may take ground away but never add any.
        decision = np.minimum(appearance, opinion + tuning.veto)

        planes = np.reshape([decision, *self.familiarity.distances(descriptors)], (3, *grid))
        decision, from_ground, from_obstacles = smooth(planes, tuning.smoothing)
        known = np.minimum(from_ground, from_obstacles) <= tuning.limits.familiar
        score = as_score(np.minimum(decision, tuning.limits.familiar - from_ground))
        return score, known * np.uint8(255)

    def _reconsider(self, descriptors: np.ndarray, opinion: np.ndarray) -> np.ndarray:
        """Return for each cell of a frame the SVM's verdict on the cells that look like it.

        This is a ridge regression of the verdicts on appearance alone. A bush on the path is
        outvoted by the bushes beside it, and sunlit ground is carried by the rest.
        """
        tuning, looks = self.tuning, descriptors * self.likeness
        looks -= looks.mean(0)
        high = (self.familiarity.above(descriptors) > 0) & (opinion < 0)
        # Steps of the golden ratio spread the landmarks evenly over a grid of any width.
        spots = (np.arange(tuning.landmarks) * 0.618034 % 1 * len(looks)).astype(int)
        kernel = gaussian(looks, looks[spots])
        weighted = kernel * np.where(high, tuning.high_votes, 1).astype(np.float32)[:, None]
        gram = weighted.T @ kernel + tuning.ridge * np.eye(tuning.landmarks)
        return kernel @ np.linalg.solve(gram, np.tanh(12 * opinion) @ weighted).astype(np.float32)
