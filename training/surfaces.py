"""What a pixel of a training picture can show, and what each of the network's logits should say."""

import enum
import math

import numpy as np


class Surface(enum.IntEnum):
    """The values of a training mask. The data sets label different things, so some are vague."""

    UNLABELLED = 0
    PATH = 1  # A floor, road or pavement.
    VERGE = 2  # Level ground beside a path, such as a lawn.
    GROUND = 3  # Either of those.
    SCENERY = 4  # Vegetation and sky, about which the operator will have an opinion.
    STRUCTURE = 5  # Walls and furniture.
    THING = 6  # Something that stands on the ground.
    OFF_PATH = 7
    NOT_GROUND = 8
    VOID = 9  # The picture shows nothing here.


_ANY = math.nan
_TARGETS = {  # For the logits ground, path, thing and void.
    Surface.UNLABELLED: (_ANY, _ANY, _ANY, 0),
    Surface.PATH: (1, 1, 0, 0),
    Surface.VERGE: (1, 0, 0, 0),
    Surface.GROUND: (1, _ANY, 0, 0),
    Surface.SCENERY: (0, 0, 0, 0),
    Surface.STRUCTURE: (0, 0, 1, 0),
    Surface.THING: (0, 0, 1, 0),
    Surface.OFF_PATH: (_ANY, 0, _ANY, 0),
    Surface.NOT_GROUND: (0, 0, _ANY, 0),
    Surface.VOID: (0, 0, _ANY, 1),
}

_table = np.array([_TARGETS[surface] for surface in Surface], np.float32)
TARGETS = np.nan_to_num(_table)  # (surface, logit)
WEIGHTS = np.isfinite(_table).astype(np.float32)
WEIGHTS[Surface.THING, :3] = 4  # Things are small, and matter most.
WEIGHTS[Surface.SCENERY, 2] = 0.15
WEIGHTS[Surface.STRUCTURE, 2] = 0.5


def is_ground(mask: np.ndarray) -> np.ndarray:
    """Tell for each pixel of a training mask whether it is ground of any kind."""
    return (mask >= Surface.PATH) & (mask <= Surface.GROUND)
