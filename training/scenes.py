"""Random rooms, streets and fields, and real pictures with a new ground.

The real sets show a handful of places. These scenes show that any surface can be ground, and that
shadows, paint and reflections are not obstacles.
"""

import cv2
import numpy as np
from numpy.random import Generator

from training.canvas import Canvas
from training.hard_cases import bar_the_way, lay_track
from training.sources import HARD, RENDERED, Scene
from training.surfaces import Surface, is_ground
from training.textures import Textures, as_bytes, colour, log_uniform, noise, pick, plain, striped

SIZE = (416, 296)
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
_CIRCLE = np.exp(2j * np.pi * np.arange(20) / 20) / 2
_LETTERS = list('ABCDEFGHKLMNOPRSTUWXYZ0123456789<>#=')


def render(rng: Generator, real: list[Scene], textures: Textures, *, hard: bool = False) -> Scene:
    """Return a random scene, with the `hard` cases or without. `real` have a horizon."""
    scene = pick(rng, real)
    bgr = cv2.resize(scene.bgr, SIZE, interpolation=cv2.INTER_AREA)
    mask = cv2.resize(scene.mask, SIZE, interpolation=cv2.INTER_NEAREST)
    skyline = max(int(np.argmax(is_ground(mask).mean(1) > 0.05)), 20)
    if rng.random() < 0.4:
        canvas = Canvas(bgr, mask, skyline - rng.uniform(4, 30), rng)
        indoors = scene.origin in ('aisles', 'corridor')
        if rng.random() < 0.7:
            _resurface(rng, canvas, textures)
    else:
        horizon = (rng.uniform(-0.5, 0.1) if rng.random() < 0.2 else rng.uniform(0, 0.6)) * SIZE[1]
        far = max(round(horizon + rng.uniform(3, 14)), 1)
        bgr[:far] = cv2.resize(bgr[:skyline], (SIZE[0], far))
        mask[:far], mask[far:] = Surface.NOT_GROUND, Surface.PATH
        canvas, indoors = Canvas(bgr, mask, horizon, rng), rng.random() < 0.35
        _pave(rng, canvas, textures, np.ones(mask.shape, np.float32))
        if hard and not indoors and rng.random() < 0.7:
            lay_track(rng, canvas, textures)
        else:
            (_room if indoors else _street)(rng, canvas, textures)
    if hard and rng.random() < 0.55:
        bar_the_way(rng, canvas, textures)
    _furnish(rng, canvas, textures, indoors)
    if rng.random() < 0.5:
        _paint(rng, canvas)
    if rng.random() < (0.65 if indoors else 0.08):
        canvas.mirror(rng)
    if rng.random() < (0.15 if indoors else 0.55):
        _cast_shadows(rng, canvas)
    lit = canvas.bgr * np.exp(rng.uniform(0, 0.25) * noise(rng, 4, mask.shape))[..., None]
    if is_ground(canvas.mask).mean() < 0.12 and rng.random() < 0.85:
        return render(rng, real, textures, hard=hard)
    lit *= (110 / (lit.mean() + 1)) ** 0.7  # The camera sets its exposure.
    return Scene(
        HARD if hard else RENDERED, as_bytes(cv2.GaussianBlur(lit, (0, 0), 0.55)), canvas.mask
    )


def _turned(rng: Generator, canvas: Canvas, spread: float = 0.5) -> np.ndarray:
    return canvas.places * np.complex64(np.exp(1j * rng.normal(0, spread)))


def _pave(rng: Generator, canvas: Canvas, textures: Textures, where: np.ndarray) -> None:
    metres = log_uniform(rng, 0.7, 4)
    canvas.blend(canvas.laid(textures.floor(rng), metres, _turned(rng, canvas)), where)


def _resurface(rng: Generator, canvas: Canvas, textures: Textures) -> None:
    """Give a real picture a new ground, under the light of the old one."""
    paved = np.isin(canvas.mask, (Surface.PATH, Surface.GROUND)).astype(np.float32)
    light = cv2.blur(canvas.bgr.mean(2) * paved, (31, 15)) / (cv2.blur(paved, (31, 15)) + 1e-3)
    light = (light + 10) / (np.average(light, weights=paved + 1e-6) + 10)
    _pave(rng, canvas, textures, cv2.blur(paved, (3, 3)))
    canvas.bgr *= np.where(paved, light, 1)[..., None]


def _room(rng: Generator, canvas: Canvas, textures: Textures) -> None:
    if rng.random() < 0.3:  # An inlay of another flooring.
        across = _turned(rng, canvas, 1.0).real - rng.normal(0, 1)
        _pave(rng, canvas, textures, np.abs(across) < log_uniform(rng, 0.1, 2))
    left, right = (log_uniform(rng, 0.4, 7) for _ in range(2))
    end = log_uniform(rng, 0.7, 20)
    corners = np.array([-left - 3j, right - 3j, right + 1j * end, -left + 1j * end])
    corners *= np.exp(1j * rng.normal(0, 0.5))
    canvas.stand(rng, corners, (0, rng.uniform(2.2, 6)), textures.wall(rng), Surface.STRUCTURE)


def _street(rng: Generator, canvas: Canvas, textures: Textures) -> None:
    """Put verges or pavements beside the path, and hedges or walls beyond them."""
    heading = np.exp(1j * rng.normal(0, 0.25))
    places = canvas.places / np.complex64(heading)
    soil, furrow = textures.soil(rng), rng.random() < 0.15
    if furrow:
        canvas.blend(canvas.laid(soil, log_uniform(rng, 0.5, 3), places), np.float32(1))
        canvas.mask[is_ground(canvas.mask)] = Surface.GROUND
    for side in (-1, 1):
        edge = canvas.height * log_uniform(rng, 0.3, 1.0 if furrow else 4)
        beyond = side * places.real - edge
        if not furrow and rng.random() < 0.35:
            _pave(rng, canvas, textures, beyond > 0)
        elif not furrow and rng.random() < 0.8:
            beyond = beyond + rng.uniform(0, 0.06) * noise(rng, 50, beyond.shape)
            verge = soil if rng.random() < 0.8 else plain(rng)
            canvas.blend(canvas.laid(verge, log_uniform(rng, 0.7, 4), places), beyond > 0)
            canvas.mask[(beyond > 0) & is_ground(canvas.mask)] = Surface.VERGE
        if not furrow and rng.random() < 0.5:  # An edge line or a flush kerb.
            line = np.abs(beyond + 0.1) < rng.uniform(0.03, 0.1)
            canvas.blend(canvas.laid(plain(rng), 1, places), line)
        kerb = not furrow and rng.random() < 0.35
        if furrow or rng.random() < 0.7:
            near = edge + (0 if furrow or rng.random() < 0.45 else log_uniform(rng, 0.3, 5))
            start, end = pick(rng, (-2, -2, rng.uniform(1, 5))), log_uniform(rng, 6, 50)
            strip = _strip(side * (near + 0.2 * kerb), side * 0.8, start, end) * heading
            top = canvas.height * log_uniform(rng, 0.3, 4)
            if furrow or rng.random() < 0.65:
                hedge = textures.foliage(rng), Surface.SCENERY, rng.uniform(0.02, 0.1) * top**0.5
                canvas.stand(rng, strip, (0, top), *hedge)
            else:
                canvas.stand(rng, strip, (0, top), textures.wall(rng), Surface.STRUCTURE)
        if kerb:
            stone = pick(rng, (plain, plain, striped))(rng), Surface.NOT_GROUND
            strip = _strip(side * edge, side * 0.2, -2, 60) * heading
            canvas.stand(rng, strip, (0, rng.uniform(0.08, 0.22)), *stone)


def _strip(x: float, width: float, start: float, end: float) -> np.ndarray:
    return x + np.array([0, width, width, 0]) + 1j * np.repeat([start, end], 2)


def _furnish(rng: Generator, canvas: Canvas, textures: Textures, indoors: bool) -> None:
    """Stand boxes, pillars, posts, benches and bushes on the ground, the farthest first."""
    free = canvas.places[is_ground(canvas.mask) & (canvas.depth > 0.6) & (canvas.depth < 15)]
    if not len(free):
        return
    spots = rng.choice(free, 8)
    spots = spots[np.argsort(-spots.imag)][: rng.integers(6 if indoors else 4)]
    for spot in spots:
        size = min(log_uniform(rng, 0.15, 1.2), 0.4 * spot.imag)
        plan = _SQUARE.real * size + 1j * _SQUARE.imag * size * rng.uniform(0.5, 1.5)
        plan = plan * np.exp(1j * rng.uniform(0, np.pi))
        centre, texture = spot + 0.5j * size, textures.wall(rng)
        kind = pick(rng, ('box', 'box', 'pillar', 'post', 'bench', 'pillar' if indoors else 'bush'))
        top = log_uniform(rng, 0.15, 1.6)
        if kind == 'bush':
            bush = textures.foliage(rng), Surface.NOT_GROUND, 0.06 * size
            canvas.stand(rng, centre + size * _CIRCLE, (0, size * rng.uniform(0.6, 2)), *bush)
        elif kind == 'bench':
            for corner in plan[np.argsort(-plan.imag)]:
                leg = centre + 0.9 * corner + _SQUARE * max(0.04, 0.012 * spot.imag)
                canvas.stand(rng, leg, (0, top), texture, Surface.THING)
            canvas.stand(rng, centre + plan, (top, top + 0.2 * size), texture, Surface.THING)
        else:
            if kind == 'post':
                plan, top = _CIRCLE * spot.imag * rng.uniform(0.012, 0.06), rng.uniform(0.5, 3)
            elif kind == 'pillar':
                plan, top = pick(rng, (plan, size * _CIRCLE)), pick(rng, (top, 4, 4))
            surface = Surface.THING if kind == 'post' or top < 1 else Surface.STRUCTURE
            canvas.stand(rng, centre + plan, (0, top), texture, surface)


def _paint(rng: Generator, canvas: Canvas) -> None:
    """Paint lines, letters and patches on the ground, or strew leaves."""
    stencil = np.zeros((512, 512), np.uint8)
    for _ in range(rng.integers(1, 5)):
        x, y, width = (int(value) for value in rng.integers((0, 30, 2), (200, 330, 12)))
        kind = rng.integers(6)
        if kind == 0:
            cv2.line(stencil, (x, 0), (x, 512), (255,), width)
        elif kind == 1:
            text = ''.join(rng.choice(_LETTERS, 3))
            cv2.putText(stencil, text, (x - 60, y), 0, rng.uniform(1, 4), (255,), width)
        elif kind == 2:
            stencil[y : y + 12 * width, np.arange(512) // (3 * width) % 2 == 0] = 255
        elif kind == 3:
            cv2.circle(stencil, (x, y), 2 * width + 4, (255,), -1)
        elif kind == 4:
            stencil[y : y + width] = 255
        else:
            stencil[noise(rng, rng.uniform(30, 250), stencil.shape) > 2] = 255
    places = _turned(rng, canvas, 0.3) + np.float32(rng.normal(0, 1))
    worn = canvas.laid(stencil, 10 * canvas.height**0.5, places) / 255 * rng.uniform(0.3, 1)
    white, yellow = np.float32([235, 235, 235]), np.float32([50, 190, 220])
    canvas.blend(pick(rng, (white, white, yellow, colour(rng, 0.5))), worn)


def _cast_shadows(rng: Generator, canvas: Canvas) -> None:
    """Cast the hard or dappled shadows of trees, poles and buildings."""
    shape = (384, 384)
    canopy = noise(rng, rng.uniform(3, 12), shape) + rng.normal(-0.2, 0.6)
    canopy += rng.uniform(0, 1.3) * noise(rng, rng.uniform(25, 130), shape)
    shadow = (canopy * log_uniform(rng, 2, 12)).clip(0, 1) * (rng.random() < 0.75)
    for _ in range(rng.integers(5)):
        ends = rng.integers(-60, 384, (2, 2)).tolist()
        cv2.line(shadow, ends[0], ends[1], (1.0,), int(log_uniform(rng, 2, 60)))
    dark = rng.uniform(0.15, 0.7) * np.float32([rng.uniform(1, 1.45), 1, rng.uniform(0.85, 1)])
    seen = canvas.laid(shadow, log_uniform(rng, 6, 20), _turned(rng, canvas, 2))
    canvas.bgr *= np.where(is_ground(canvas.mask), rng.uniform(1, 1.5), 1)[..., None]
    canvas.blend(canvas.bgr * dark, seen)
