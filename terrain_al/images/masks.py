"""What counts as a true or painted mask."""

from collections.abc import Iterable, Sequence

import numpy as np

from terrain_al.classes import CLASSES, GROUND, OBSTACLE, TRUTH_LEGEND
from terrain_al.errors import InputError
from terrain_al.kinds import FIRST_KIND

_ANSWER_OF = np.array([each.answer for each in CLASSES], np.uint8)
# Of the pairs of a ground and an obstacle pixel, the ground is the higher in at most 15% on the
# scenes of docs/results.md, and in 75% on the worst single frame that was measured.
_SWAPPED_SHARE = 0.8
_ENOUGH_PAINT = 0.5  # Frames. A few strokes or windows may lie either way round.


def checked_mask(mask: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    """Return the mask as uint8 if it has the frame's size and only the values of the classes."""
    if not isinstance(mask, np.ndarray) or mask.dtype.kind not in 'uif':
        # True would count as 1, so `truth == 2` would teach the obstacles as ground.
        kind = mask.dtype if isinstance(mask, np.ndarray) else type(mask).__name__
        raise InputError(f'a mask must be an array of the numbers {TRUTH_LEGEND}, not {kind}')
    if mask.ndim != 2:
        raise InputError(f'a mask must have the shape (height, width), not {mask.shape}')
    if mask.shape != bgr.shape[:2]:
        raise InputError(
            f'the mask is {mask.shape[1]}x{mask.shape[0]} and its image is '
            f'{bgr.shape[1]}x{bgr.shape[0]}: resize it with nearest-neighbour sampling'
        )
    if mask.dtype != np.uint8 or mask.max() >= len(CLASSES):
        others = np.setdiff1d(mask, range(len(CLASSES)))
        if others.size:
            shown = ', '.join(f'{value:g}' for value in others[:5])
            raise InputError(f'the mask has other values ({shown}): use only {TRUTH_LEGEND}')
    return np.ascontiguousarray(mask, np.uint8)


def look_swapped(masks: Iterable[np.ndarray]) -> bool:
    """Tell whether the masks plainly have their ground above their obstacles."""
    paint = swapped = 0.0
    for mask in masks:
        ground, obstacle = ((mask == value).mean(axis=1) for value in (GROUND, OBSTACLE))
        if ground.any() and obstacle.any():
            below = 1 - np.cumsum(obstacle) / obstacle.sum()  # The obstacles' share under each row.
            painted = float(ground.mean() + obstacle.mean())
            paint += painted
            swapped += painted * float(np.average(below, weights=ground))
    return paint >= _ENOUGH_PAINT and swapped > _SWAPPED_SHARE * paint


def checked_kinds(kinds: np.ndarray, mask: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Return an image of the kinds' ids as uint8, if it has a mask's size and no other ids."""
    if not isinstance(kinds, np.ndarray) or kinds.dtype.kind not in 'ui':
        raise InputError('the kinds must be an array of whole numbers')
    if kinds.shape != mask.shape:
        raise InputError(f'the kinds have the shape {kinds.shape}, and their mask {mask.shape}')
    if kinds.min() < 0 or kinds.max() >= FIRST_KIND + len(names):
        legend = ', '.join(f'{id_} {name}' for id_, name in enumerate(names, FIRST_KIND))
        raise InputError(
            f'the kinds have ids from {kinds.min()} to {kinds.max()}, but the setting kinds '
            f'gives {legend or "none"}: list one for each id from {FIRST_KIND} up'
        )
    return np.ascontiguousarray(kinds, np.uint8)


def as_answers(mask: np.ndarray, kinds: np.ndarray | None = None) -> np.ndarray:
    """Return a true mask as an operator would call each pixel: by its kind's id, if it has one."""
    if kinds is None:
        return _ANSWER_OF[mask]
    return np.where((mask == GROUND) & (kinds >= FIRST_KIND), kinds, _ANSWER_OF[mask])
