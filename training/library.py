"""All that training draws on, with the teacher's view of it. Making it takes minutes."""

import dataclasses
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from terrain_al.features.network import EMBEDDING
from training.scenes import render
from training.sources import Scene, read_cut_outs, read_scenes
from training.teacher import Teacher, complete_masks, principal_components
from training.textures import Textures
from training.things import made_up

_PATCHES = {'real': 540, 'rendered': 250, 'sprite': 36}  # How finely the teacher looks.


@dataclasses.dataclass
class Library:
    """Scenes and BGRA sprites, each with the embedding that the network should give it."""

    scenes: list[Scene]
    embeddings: list[np.ndarray]  # (rows, columns, EMBEDDING), over the whole of each scene.
    sprites: list[np.ndarray]
    sprite_embeddings: list[np.ndarray]  # (EMBEDDING,)


def make_library(
    data: Path, teacher: Teacher, *, rendered: int, seed: int, most: int | None = None
) -> Library:
    """Read up to `most` pictures of each set under `data`, render more, and ask the teacher."""
    rng = np.random.default_rng(seed)
    real = read_scenes(data / 'train', most)
    features = [teacher(scene.bgr, _PATCHES['real']) for scene in tqdm(real, 'real pictures')]
    complete_masks(real, features)

    textures = Textures(real, rng)
    places = [scene for scene in real if scene.origin not in ('yard', 'photos')]
    scenes = real + [render(rng, places, textures) for _ in tqdm(range(rendered), 'rendering')]
    features += [teacher(s.bgr, _PATCHES['rendered']) for s in tqdm(scenes[len(real) :], 'scenes')]
    # The photographs would spend components on faces and food.
    typical = [grid for s, grid in zip(scenes, features, strict=True) if s.origin != 'photos']
    project = principal_components(typical[: len(real) * 3 // 2], EMBEDDING)

    cut_outs = read_cut_outs(data / 'things' / 'train', real, most)
    sprites = cut_outs + [made_up(rng, cut_outs, textures) for _ in cut_outs]
    looks = [_sprite_features(teacher, sprite) for sprite in tqdm(sprites, 'things')]

    hard = [render(rng, places, textures, hard=True) for _ in tqdm(range(rendered // 3), 'hard')]
    features += [teacher(scene.bgr, _PATCHES['rendered']) for scene in tqdm(hard, 'scenes')]
    return Library(scenes + hard, [*map(project, features)], sprites, [*map(project, looks)])


def _sprite_features(teacher: Teacher, sprite: np.ndarray) -> np.ndarray:
    sprite = cv2.resize(sprite, (64, 64), interpolation=cv2.INTER_AREA)
    sprite = np.pad(sprite, ((10, 10), (10, 10), (0, 0)))
    grid = teacher(
        np.where(sprite[..., 3:] > 127, sprite[..., :3], np.uint8(120)), _PATCHES['sprite']
    )
    cover = cv2.resize(sprite[..., 3], grid.shape[1::-1], interpolation=cv2.INTER_AREA)
    return np.average(grid.reshape(cover.size, -1).astype('f'), 0, cover.ravel() + 1e-3)
