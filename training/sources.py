"""The real pictures and cut-outs that the network learns from."""

import dataclasses
from pathlib import Path

import cv2
import numpy as np

from training.surfaces import Surface as S


@dataclasses.dataclass(frozen=True)
class DataSet:
    """How much of the training a folder gets, and what its mask values 0 to 3 mean."""

    share: float
    meanings: tuple[S, S, S, S]


_INDOORS = (S.UNLABELLED, S.PATH, S.STRUCTURE, S.NOT_GROUND)
_PATH_ONLY = (S.OFF_PATH, S.PATH, S.OFF_PATH, S.OFF_PATH)
DATA_SETS = {
    'offroad': DataSet(0.19, (S.UNLABELLED, S.GROUND, S.SCENERY, S.SCENERY)),
    'aisles': DataSet(0.09, _INDOORS),
    'corridor': DataSet(0.05, _INDOORS),
    'delivery': DataSet(0.04, (S.OFF_PATH, S.PATH, S.THING, S.OFF_PATH)),
    'walkways': DataSet(0.04, _PATH_ONLY),
    'roads': DataSet(0.04, _PATH_ONLY),
    'yard': DataSet(0.01, (S.UNLABELLED, S.GROUND, S.NOT_GROUND, S.NOT_GROUND)),
    'photos': DataSet(0.08, (S.UNLABELLED, S.UNLABELLED, S.STRUCTURE, S.UNLABELLED)),
}
RENDERED = 'rendered'  # Rendered scenes get the share that the sets leave.
HARD = 'hard'  # Rendered too, for the second stage of training.


@dataclasses.dataclass
class Scene:
    """A picture with its mask of `Surface` values."""

    origin: str  # One of DATA_SETS, or RENDERED.
    bgr: np.ndarray
    mask: np.ndarray


def read_scenes(folder: Path, most: int | None = None) -> list[Scene]:
    """Return up to `most` scenes of each data set in the folder."""
    scenes = []
    for name, data_set in DATA_SETS.items():
        paths = sorted((folder / name / 'images').glob('*.jpg'))[:most]
        if not paths:
            raise SystemExit(f'{folder / name / "images"} holds no pictures: see docs/network.md')
        for path in paths:
            values = _read(folder / name / 'masks' / f'{path.stem}.png', cv2.IMREAD_GRAYSCALE)
            mask = np.array(data_set.meanings, np.uint8)[values]
            scenes.append(Scene(name, _read(path, cv2.IMREAD_COLOR), mask))
    return scenes


def read_cut_outs(folder: Path, scenes: list[Scene], most: int | None = None) -> list[np.ndarray]:
    """Return the BGRA cut-outs in the folder, and the outlined things of the photographs."""
    found = [_read(path, cv2.IMREAD_UNCHANGED) for path in sorted(folder.glob('*.png'))[:most]]
    for scene in scenes:
        if scene.origin == 'photos':
            outlined = (scene.mask == S.STRUCTURE).astype(np.uint8)
            _, regions, stats, _ = cv2.connectedComponentsWithStats(outlined)
            for region, (x, y, width, height, area) in enumerate(stats[1:], 1):
                if min(width, height) >= 40 and area > 0.35 * width * height:
                    whole = np.dstack([scene.bgr, (regions == region) * np.uint8(255)])
                    found.append(whole[y : y + height, x : x + width].copy())
    return found


def _read(path: Path, flags: int) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), flags))
