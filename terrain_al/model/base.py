"""What every trained model does, and what it returns."""

import dataclasses
import functools

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.features.describer import Describer
from terrain_al.features.faults import find_fault
from terrain_al.frame import Frame, as_frame
from terrain_al.images.body import body_mask
from terrain_al.images.sizes import resize_mask
from terrain_al.kinds import Kinds
from terrain_al.model.sorter import Sorter

BOUNDARY = 128  # A score from here up is ground, below it obstacle.
STEPS = 48  # Score levels per unit of decision value.

_CONFIDENCE = np.rint(255 * np.tanh(abs(np.arange(256) - BOUNDARY + 0.5) / STEPS)).astype(np.uint8)


def as_score(decision: np.ndarray) -> np.ndarray:
    """Return decision values, positive for ground, as uint8 scores."""
    return cv2.addWeighted(decision, STEPS, decision, 0, BOUNDARY - 0.5, dtype=cv2.CV_8U)


@dataclasses.dataclass(frozen=True, eq=False)
class Segmentation:
    """A frame's mask (0 unknown, 1 ground, 2 obstacle) and the scores that it was cut from.

    `fault` says why the frame was not trusted, if it was not; the mask is then all unknown.
    """

    mask: np.ndarray
    score: np.ndarray | None = None
    fault: str = ''
    unguarded: np.ndarray | None = None  # If depth has guarded the mask, what it was before.
    sorted: np.ndarray | None = None  # A small image of the kind that each place has, if ground.

    @classmethod
    def unknown(cls, frame: Frame, fault: str) -> 'Segmentation':
        """Return a frame's mask when nothing can be said of it."""
        return cls(np.zeros(frame.bgr.shape[:2], np.uint8), fault=fault)

    @property
    def looks(self) -> np.ndarray:
        """The mask by appearance, before the shape has ruled anything out."""
        return self.mask if self.unguarded is None else self.unguarded

    @functools.cached_property
    def kinds(self) -> np.ndarray:
        """The mask, with the id of its kind on all ground that has a known one."""
        if self.sorted is None:
            return self.mask
        ground = (self.mask == GROUND).view(np.uint8)
        return cv2.copyTo(resize_mask(self.sorted, self.mask.shape), ground, self.mask.copy())

    @functools.cached_property
    def confidence(self) -> np.ndarray:
        """The distance from the decision boundary as uint8; 0 where the mask is unknown."""
        if self.score is None:
            return np.zeros_like(self.mask)
        return cv2.copyTo(cv2.LUT(self.score, _CONFIDENCE), self.mask)


@dataclasses.dataclass(frozen=True, eq=False)
class Model:
    """An immutable segmenter. This base is the untrained one, whose mask is all unknown."""

    describer: Describer
    body: str
    colour: bool  # Whether any label came from a colour frame.
    drivable: bool  # Whether its masks are safe enough to make a scan of.
    kinds: Kinds
    sorter: Sorter | None  # None until a label names a kind.

    ready = False  # Whether it has been taught both classes.

    def fault(self, frame: Frame) -> str:
        """Return why the frame cannot be trusted, or ''."""
        return find_fault(frame.bgr, colour=self.colour) or self._emptiness(frame)

    def segment(self, bgr: Frame | np.ndarray) -> Segmentation:
        """Return the mask and confidence of a frame, at the frame's size."""
        frame = as_frame(bgr)
        height, width = frame.bgr.shape[:2]
        fault = self.fault(frame)
        if fault or not self.ready:
            return Segmentation.unknown(frame, fault)
        score, known = self._score(frame)
        if score.shape != (height, width):
            score = cv2.resize(score, (width, height))
        mask: np.ndarray = cv2.threshold(
            score, BOUNDARY - 1, OBSTACLE - GROUND, cv2.THRESH_BINARY_INV
        )[1]
        mask += GROUND
        if known is not None:
            mask &= resize_mask(known, mask.shape)
        if body := self.body_in(frame):
            mask *= ~body_mask(body, (height, width))
        kinds = None
        if self.sorter:
            kinds = self.sorter.sort(self.describer.describe(frame), frame.bgr, mask)
        if not frame.relief:
            return Segmentation(mask, score, sorted=kinds)
        barred = frame.relief.guard(mask)
        guarded = cv2.max(mask, barred & OBSTACLE)
        return Segmentation(guarded, cv2.subtract(score, barred), unguarded=mask, sorted=kinds)

    def body_in(self, frame: Frame) -> str:
        """Return the outline of the robot in a frame."""
        return self.body if frame.body is None else frame.body

    def decide(self, descriptors: np.ndarray) -> np.ndarray:
        """Return the decision value of each of (n, d) windows, positive for ground."""
        return np.zeros(len(descriptors), np.float32)

    def _emptiness(self, frame: Frame) -> str:
        """Return why the features say that the frame shows nothing, or ''."""
        return self.describer.fault(frame)

    def _score(self, frame: Frame) -> tuple[np.ndarray, np.ndarray | None]:
        """Return the frame's scores at any size, and an image that is 0 where it is unknown."""
        raise NotImplementedError
