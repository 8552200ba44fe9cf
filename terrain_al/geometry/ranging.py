"""A camera's height and pitch, from two points of the ground at measured distances."""

import dataclasses

import numpy as np

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount

_LEAST_RATIO = 1.5  # Of the distances. Any closer, and a slip of the finger would count too much.
_PITCHES = np.linspace(-0.6, 1.55, 4301)
_LOWEST, _HIGHEST = 0.02, 10.0


def mount_from(lens: Lens, rough: Mount, places: np.ndarray, distances: np.ndarray) -> Mount:
    """Return `rough` with the height and pitch that put two places at their distances.

    `places` is (2, 2): x and y in fractions of the frame. The distances run along the ground, from
    the point below the lens. Two mounts fit, of which the one that is lower than it is far wins.
    """
    if not distances.max() >= _LEAST_RATIO * distances.min() > 0:
        raise InputError(f'make the longer distance at least {_LEAST_RATIO} times the shorter')
    step = -(-lens.width // 1280)
    rays = lens.rays(step)
    size = np.array(rays.shape[1::-1])
    u, v = np.minimum(places * size, size - 1).astype(int).T
    ahead, left, up = (Mount(0, roll=rough.roll).rotation @ rays[v, u].T)[..., None]
    cos, sin = np.cos(_PITCHES), np.sin(_PITCHES)
    forward, down = ahead * cos + up * sin, ahead * sin - up * cos
    heights = distances[:, None] * down / np.hypot(forward, left)
    fits = np.flatnonzero(np.diff(heights[0] > heights[1]))
    sound = (heights[:, fits] > _LOWEST) & (heights[:, fits] < _HIGHEST) & (forward[:, fits] > 0)
    if not len(fits := fits[sound.all(axis=0)]):
        raise InputError(
            'no mount puts those two points at those distances: tap where the box meets the '
            'ground, and measure in metres from below the lens'
        )
    best = fits[heights[0, fits].argmin()]
    height, pitch = round(float(heights[:, best].mean()), 3), round(float(_PITCHES[best]), 3)
    return dataclasses.replace(rough, height=height, pitch=pitch)
