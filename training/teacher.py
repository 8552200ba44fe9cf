"""DINOv2-small as the teacher: its features of each picture, and its guess at unlabelled ground."""

import math
from collections.abc import Callable

import cv2
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from training.sources import Scene
from training.surfaces import Surface, is_ground

MODEL = 'facebook/dinov2-small'
_PATCH = 14
_MEAN, _DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
_SURE = 0.9

Teacher = Callable[[np.ndarray, int], np.ndarray]


def load_teacher(dtype: torch.dtype = torch.bfloat16) -> Teacher:
    """Return a function from a BGR picture and a number of patches to (rows, columns, 384)."""
    from transformers import AutoModel

    model = AutoModel.from_pretrained(MODEL).eval().to(dtype)

    @torch.inference_mode()
    def features(bgr: np.ndarray, patches: int) -> np.ndarray:
        rows = round(math.sqrt(patches * len(bgr) / bgr.shape[1]))
        columns = round(patches / rows)
        rgb = cv2.resize(bgr, (columns * _PATCH, rows * _PATCH), interpolation=cv2.INTER_AREA)
        planes = ((rgb[..., ::-1] / np.float32(255) - _MEAN) / _DEVIATION).transpose(2, 0, 1)
        tokens = model(torch.from_numpy(planes)[None].to(dtype)).last_hidden_state[0, 1:]
        return tokens.reshape(rows, columns, -1).half().numpy()

    return features


def principal_components(
    features: list[np.ndarray], count: int
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the projection on the first components, scaled so that their variances sum to 1."""
    rows = np.concatenate([grid.reshape(-1, grid.shape[-1])[::3] for grid in features], dtype='f')
    mean = rows.mean(0)
    rows -= mean
    variances, vectors = np.linalg.eigh(rows.T @ rows / len(rows))
    basis = vectors[:, : -count - 1 : -1] / np.sqrt(variances[-count:].sum())
    return lambda grid: ((grid - mean) @ basis).astype(np.float32)


def complete_masks(scenes: list[Scene], features: list[np.ndarray]) -> None:
    """Label, in place, what the sets leave open, where a probe on the features is sure of it."""
    rows, answers = [], []
    for scene, grid in zip(scenes, features, strict=True):
        mask = cv2.resize(scene.mask, grid.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        known = ~np.isin(mask, (Surface.UNLABELLED, Surface.OFF_PATH))
        rows.append(grid[known][::5])
        answers.append(is_ground(mask)[known][::5])
    probe = LogisticRegression(C=0.003, max_iter=200)
    probe.fit(np.concatenate(rows, dtype='f'), np.concatenate(answers))
    for scene, grid in zip(scenes, features, strict=True):
        if scene.origin in ('photos', 'delivery', 'walkways', 'roads'):
            guess = probe.predict_proba(grid.reshape(-1, grid.shape[-1]).astype('f'))[:, 1]
            guess = cv2.resize(guess.reshape(grid.shape[:2]), scene.mask.shape[::-1])
            mask, blank = scene.mask, scene.mask == Surface.UNLABELLED
            mask[(blank | (mask == Surface.OFF_PATH)) & (guess < 1 - _SURE)] = Surface.NOT_GROUND
            mask[(mask == Surface.OFF_PATH) & (guess > _SURE)] = Surface.VERGE
            mask[blank & (guess > _SURE)] = Surface.GROUND
