"""What a network still gets wrong after the first stage of training.

It takes a rough wall under the sky for the ground of an upside-down picture, the ragged edge of a
dirt track for a thing, and a plain panel of about the floor's colour for more floor.
"""

import cv2
import numpy as np
from numpy.random import Generator

from terrain_al.features.network import CELL
from training.canvas import Canvas
from training.surfaces import Surface, is_ground
from training.textures import Textures, as_bytes, colour, grain, log_uniform, noise, pick, tiled


def _rough(rng: Generator) -> np.ndarray:
    """Return stone, gravel or turf: any colour, mottled at one scale above all."""
    green = np.float32([50, 130, 85]) * rng.uniform(0.6, 1.3, 3)
    mottle = np.exp(rng.uniform(0.05, 0.35) * noise(rng, log_uniform(rng, 12, 150)))[..., None]
    return as_bytes(pick(rng, (colour(rng), colour(rng), green)) * mottle * grain(rng, 0.08))


def lay_track(rng: Generator, canvas: Canvas, textures: Textures) -> None:
    """Make the ground a field, with a winding track whose edges fade into it."""
    field, track = (pick(rng, (textures.soil, _rough))(rng) for _ in range(2))
    canvas.blend(canvas.laid(field, log_uniform(rng, 0.7, 4), canvas.places), np.float32(1))
    places = canvas.places * np.complex64(np.exp(1j * rng.normal(0, 0.6)))
    middle = rng.normal(0, 0.8) + rng.uniform(0, 1.5) * np.sin(places.imag * rng.uniform(0.1, 0.6))
    ragged = canvas.laid(noise(rng, 30), log_uniform(rng, 2, 8), places) * rng.uniform(0, 0.12)
    inside = log_uniform(rng, 0.25, 1.5) - np.abs(places.real - middle) + ragged
    share = (inside / log_uniform(rng, 0.02, 0.3) + 0.5).clip(0, 1).astype(np.float32)
    canvas.blend(canvas.laid(track, log_uniform(rng, 0.7, 4), places), share)
    canvas.mask[is_ground(canvas.mask)] = Surface.GROUND


def bar_the_way(rng: Generator, canvas: Canvas, textures: Textures) -> None:
    """Stand a wall or a hedge close across the view, sometimes with a gate in it."""
    ahead = float(canvas.depth[-1, 0]) * log_uniform(rng, 1.1, 4)
    turn, thick = np.exp(1j * rng.normal(0, 0.35)), rng.uniform(0.1, 0.4)
    gate, half = rng.normal(0, 0.3 * ahead), pick(rng, (0, rng.uniform(0.3, 0.8)))
    make = pick(rng, (_rough, _rough, textures.soil, tiled, textures.wall, textures.foliage))
    surface = Surface.SCENERY if make == textures.foliage else Surface.STRUCTURE
    texture, top = make(rng), canvas.height * log_uniform(rng, 0.5, 3)
    for start, end in (-12, gate - half), (gate + half, 12):
        corners = np.array([start, end, end + 1j * thick, start + 1j * thick])
        canvas.stand(rng, corners * turn + 1j * ahead, (0, top), texture, surface)


def stand_panel(rng: Generator, bgr: np.ndarray, mask: np.ndarray, embedding: np.ndarray) -> None:
    """Stand a piece of the picture's own walls or bushes on its ground, in place."""
    size = rng.integers(30, 85, 2)
    ground, corners = is_ground(mask), rng.integers(np.subtract(mask.shape, size), size=(24, 2))
    solid = np.isin(mask, (Surface.SCENERY, Surface.STRUCTURE, Surface.NOT_GROUND))
    windows = [np.s_[y : y + size[0], x : x + size[1]] for y, x in corners]
    source = next((window for window in windows if solid[window].mean() > 0.95), None)
    target = next((window for window in windows if ground[window][-10:].all()), None)
    if source and target and cv2.norm(bgr[source], bgr[target], cv2.NORM_L1) > 18 * size.prod():
        bgr[target], mask[target] = bgr[source].copy(), Surface.THING
        here, there = (
            tuple(slice(round(part.start / CELL), round(part.stop / CELL)) for part in window)
            for window in (target, source)
        )
        embedding[here] = embedding[there].mean((0, 1))
