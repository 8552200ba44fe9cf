"""Checks that can take ground away from the SVM, but never add any.

A few labels say nothing about what they do not resemble. A person who was never labelled must not
become ground because the floor around them is, and neither must a new kind of surface.
"""

import dataclasses

import cv2
import numpy as np

from terrain_al.features.cells import THING
from terrain_al.features.describer import FeatureGrid
from terrain_al.learning.distances import far_apart, nearest_distance
from terrain_al.model.metric import Metric


@dataclasses.dataclass(frozen=True)
class ThingGuard:
    """What the network takes for a standing thing is an obstacle, unless a label vouches for it.

    On ground that the network has never seen, it may see things everywhere. A label of ground
    there vouches for the cells that closely match it, in colour above all, and for no others.
    """

    threshold: float = -0.25  # The network's opinion, from -1 to 1, above which it sees a thing.
    legs: float = 0.5  # How much a sure thing raises the opinion below it,
    reach: int = 6  # and over how many rows of the fine plane.
    radius: float = 0.4
    metric: Metric = Metric(opinions=0.2, embedding=0.5, hue=0.05, colour=0.3, histogram=0.8)
    most_vouchers: int = 32
    steepness: float = 3.0  # Brings an opinion to the scale of the SVM, whose margin is 1.

    def vouchers(self, ground: np.ndarray) -> np.ndarray:
        """Return, scaled, those of the (n, d) labels of ground that it would have overruled."""
        points = ground[ground[:, THING] > self.threshold] * self.metric.scale
        return points[far_apart(points, self.most_vouchers)]

    def vouched(self, descriptors: np.ndarray, vouchers: np.ndarray) -> np.ndarray:
        """Return a value from -1 up for (n, d) cells, positive where a label vouches."""
        if not len(vouchers):
            return np.full(len(descriptors), -1, np.float32)
        distance = nearest_distance(descriptors * self.metric.scale, vouchers)
        return np.maximum(1 - distance / self.radius, -1)

    def completed(self, thing: np.ndarray, path: np.ndarray) -> np.ndarray:
        """Return the plane of the network's opinion, raised below what is surely a thing.

        A body stands on something, so a faint trace of legs under it is believed on rough ground,
        which hides them. On a floor, such a trace is a reflection.
        """
        above = cv2.dilate(thing, np.ones((self.reach, 3), np.uint8), anchor=(1, self.reach - 1))
        paved = cv2.dilate(path, np.ones((self.reach, 1), np.uint8), anchor=(0, 0)).clip(0, 1)
        # A trace counts only if it goes on below, or every foot would be moved down.
        trace = cv2.erode(thing, np.ones((2, 1), np.uint8), anchor=(0, 0))
        return np.maximum(thing, trace + self.legs * (2 * above).clip(0, 1) * (1 - paved))

    def clearance(self, thing: np.ndarray, vouched: np.ndarray) -> np.ndarray:
        """Return values that are negative on things, from the network's opinion and `vouched`."""
        return np.maximum(self.threshold - thing, vouched)


@dataclasses.dataclass(frozen=True)
class Familiarity:
    """Ground must resemble some label of ground."""

    radius: float = 0.25  # Farther than this from all of them, a cell needs more evidence.
    slack: float = 2.0  # Added to it, over their number: the first few cannot cover all the ground.
    slope: float = 3.0  # How much more evidence, per unit of distance.
    level: float = 0.6  # The evidence in depth that shows level ground. A slope looks this strange.
    against: float = -0.1  # The labels add more than this on a slope, and less on a forbidden lawn.
    # Colours relative to the frame count little: they jump when another ground fills most of it.
    metric: Metric = Metric(opinions=0.3, embedding=1.0, hue=0.08, colour=0.06, histogram=0.15)

    def penalty(self, descriptors: np.ndarray, known: np.ndarray) -> np.ndarray:
        """Return what to subtract from the decision on (n, d) cells, given scaled known ground."""
        distance = nearest_distance(descriptors * self.metric.scale, known)
        return self.slope * np.maximum(distance - (self.radius + self.slack / len(known)), 0)

    def eased(self, penalty: np.ndarray, level: np.ndarray, taught: np.ndarray) -> np.ndarray:
        """Return the penalty of cells of which depth puts the share `level` on the ground.

        `taught` is what the labels add to each decision. A forbidden lawn is level too, so depth
        has no say where they speak against ground.
        """
        return np.maximum(penalty - self.level * level * (taught > self.against), 0)


@dataclasses.dataclass(frozen=True)
class Trust:
    """What the labels say of a frame that the network suspects of showing nothing.

    A plain floor looks much like a cover, so a frame is trusted if it shows the labelled ground.
    A camera that is upside down shows real things, and is only half suspected. Such a frame is
    refused if it is also unlike every labelled frame.
    """

    most_void: float = -0.8  # Nearly all real frames have a mean opinion below this.
    radius: float = 0.2  # Between the summaries of two frames.
    hopeless: float = -0.1  # Above this mean opinion, no label helps.
    share: float = 0.1  # Of the lower half, that must lie this close to a label of ground:
    alike: float = 0.25

    def suspects(self, grid: FeatureGrid) -> bool:
        """Tell whether the labels have a say about a frame."""
        return self.most_void < grid.emptiness < self.hopeless

    def shows_ground(self, lower: np.ndarray, known: np.ndarray) -> bool:
        """Tell whether the scaled cells of a frame's lower half show the scaled known ground."""
        return bool(np.mean(nearest_distance(lower, known) < self.alike) >= self.share)

    def is_strange(self, grid: FeatureGrid, summaries: np.ndarray) -> bool:
        """Tell whether a frame is unlike the labelled ones, given their summaries."""
        return bool(nearest_distance(grid.summary[None], summaries)[0] > self.radius)
