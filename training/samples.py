"""One training sample: a scene seen anew, with things in it, and what the network should say."""

import collections
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from terrain_al.features.network import CELL, INPUT, LOGITS, SPOT, as_input
from training import spoiling
from training.disguises import fill_the_view, hang_ground_above, smooth_the_ground
from training.hard_cases import stand_panel
from training.library import Library
from training.sources import DATA_SETS, HARD, RENDERED
from training.surfaces import TARGETS, WEIGHTS, Surface, is_ground
from training.textures import log_uniform, pick
from training.things import lay_mark, stand_thing

_CELLS = (INPUT[0] // CELL, INPUT[1] // CELL)
_SPOTS = (INPUT[0] // SPOT, INPUT[1] // SPOT)
_UNIT = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
_HARD_SHARE = 0.18
_EDGE_WEIGHT = 2  # Where the ground ends, since that is where a scan's range comes from.


class Sample(NamedTuple):
    """Arrays with their channels last, but for the input's planes."""

    planes: np.ndarray
    embedding: np.ndarray
    embedding_weight: np.ndarray
    targets: np.ndarray  # For the logits, from 0 to 1.
    weights: np.ndarray


class Samples:
    """An endless sequence, in which each sample depends only on the seed and its index."""

    def __init__(self, library: Library, seed: int, *, hard: bool = False) -> None:
        self._library, self._seed, self._hard = library, seed, hard
        shares = {name: data_set.share for name, data_set in DATA_SETS.items()}
        shares[HARD] = _HARD_SHARE * hard
        shares[RENDERED] = 1 - sum(shares.values())
        counts = collections.Counter(scene.origin for scene in library.scenes)
        self._odds = np.cumsum([shares[s.origin] / counts[s.origin] for s in library.scenes])

    def __getitem__(self, index: int) -> Sample:
        bgr, mask, embedding = self.picture(index)
        # Widened a little, a thin post fills a spot. Its foot stays where it is.
        things = cv2.dilate((mask == Surface.THING).view(np.uint8), np.ones((1, 3), np.uint8))
        half = np.where(things, np.uint8(Surface.THING), mask)[1::2, ::2]
        known, said = (_per_spot(table, half) for table in (WEIGHTS > 0, TARGETS))
        targets, weights = said / np.maximum(known, 1e-6), _per_spot(WEIGHTS, half)
        # Both sides of an edge must weigh the same, or the network would learn to move it.
        around = np.ones((3, 3), np.uint8)
        ground = is_ground(mask[SPOT // 2 :: SPOT, SPOT // 2 :: SPOT]).view(np.uint8)
        edge = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, around)[..., None]
        weights = np.where(edge, _EDGE_WEIGHT * known * cv2.dilate(weights, around), weights)
        seen = mask[CELL // 2 :: CELL, CELL // 2 :: CELL, None] != Surface.VOID
        if seen.all() and not ground.any():  # A wall that fills the view may as well be a cover.
            weights[..., LOGITS.index('void')] = 0
        return Sample(as_input(bgr), embedding, seen.astype(np.float32), targets, weights)

    def picture(self, index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return a sample's BGR picture, its mask and its embedding."""
        rng, library = np.random.default_rng([self._seed, index]), self._library
        number = int(np.searchsorted(self._odds, rng.uniform(0, self._odds[-1])))
        scene, view = library.scenes[number], _random_view(rng)
        bgr = _seen(scene.bgr, view, INPUT, cv2.INTER_LINEAR)
        mask = _seen(scene.mask, view, INPUT, cv2.INTER_NEAREST)
        embedding = _seen(library.embeddings[number], view, _CELLS, cv2.INTER_LINEAR)
        if (luck := rng.random()) < 0.09:
            smooth_the_ground(rng, bgr, mask)
        elif luck < 0.11:
            hang_ground_above(rng, bgr, mask)
        elif luck < (0.19 if scene.origin == 'offroad' else 0.125):
            fill_the_view(rng, bgr, mask, embedding)
        for _ in range(pick(rng, (0, 0, 1, 2))):
            lay_mark(rng, bgr, mask, pick(rng, library.sprites))
        if self._hard and rng.random() < 0.2:
            stand_panel(rng, bgr, mask, embedding)
        for thing in rng.integers(len(library.sprites), size=pick(rng, (0, 0, 1, 1, 2, 3))):
            if (covered := stand_thing(rng, bgr, mask, library.sprites[thing])) is not None:
                cells = cv2.resize(covered * np.uint8(255), _CELLS, interpolation=cv2.INTER_AREA)
                share = np.minimum(cells / np.float32(160), 1)[..., None]
                embedding += share * (library.sprite_embeddings[thing] - embedding)
        bgr = spoiling.other_camera(rng, bgr)
        if (luck := rng.random()) < 0.085:
            bgr = spoiling.blind(rng, bgr, mask)
        elif luck < 0.36:
            bgr = spoiling.hazy(rng, bgr)
        return spoiling.noisy(rng, bgr), mask, embedding


def _per_spot(table: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return the mean over each spot of a table's rows, which the mask's values choose."""
    return cv2.resize(table.astype('f').take(mask, 0), _SPOTS, interpolation=cv2.INTER_AREA)


def _random_view(rng: Generator) -> np.ndarray:
    """Return a homography from the unit square into a picture's: a zoom, tilt, roll and mirror."""
    width = log_uniform(rng, 0.5, 1) if rng.random() < 0.7 else 1.0
    size = np.array([width, np.clip(width * log_uniform(rng, 0.65, 1.5), 0.4, 1)])
    corners = (_UNIT - 0.5) * size
    corners[:, 0] *= 1 + rng.normal(0, 0.12) * corners[:, 1]
    corners[:, 1] += rng.normal(0, 0.07) * corners[:, 0]
    corners -= corners.min(0)
    corners /= np.maximum(corners.max(0), 1)
    corners += (1 - corners.max(0)) * rng.random(2)
    if rng.random() < 0.08:  # A steeper view than the picture has, made up by mirroring it.
        corners[:, 1] += rng.uniform(0, 0.3)
    order = pick(rng, ([0, 1, 2, 3], [1, 0, 3, 2]))
    return cv2.getPerspectiveTransform(_UNIT, corners[order].astype(np.float32))


def _seen(image: np.ndarray, view: np.ndarray, size: tuple[int, int], filter_: int) -> np.ndarray:
    matrix = _from_unit(image.shape[1], len(image)) @ view @ np.linalg.inv(_from_unit(*size))
    flags = filter_ | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, matrix, size, flags=flags, borderMode=cv2.BORDER_REFLECT)


def _from_unit(width: int, height: int) -> np.ndarray:
    return np.array([[width, 0, -0.5], [0, height, -0.5], [0, 0, 1]])
