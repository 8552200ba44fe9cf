"""Labels in, model and questions out."""

import dataclasses

import cv2
import numpy as np

from terrain_al.session.config import Config
from terrain_al.session.pool import WINDOWS_PER_FRAME, Pool
from terrain_al.session.shots import Shot, decode
from terrain_al.session.store import Store
from terrain_al.vision.classes import GROUND, UNKNOWN
from terrain_al.vision.descriptor import describe
from terrain_al.vision.model import Model, as_score


@dataclasses.dataclass(frozen=True, eq=False)
class KernelModel(Model):
    centres: np.ndarray
    scale: np.ndarray
    weights: np.ndarray
    ready = True

    def decide(self, descriptors: np.ndarray) -> np.ndarray:
        return _kernel(descriptors / self.scale, self.centres) @ self.weights - 0.05

    def _score(self, bgr: np.ndarray) -> tuple[np.ndarray, None]:
        grid = describe(bgr)
        return as_score(self.decide(grid.reshape(-1, 18)).reshape(grid.shape[:2])), None


def _kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.exp(2 * a @ b.T - (a * a).sum(1)[:, None] - (b * b).sum(1))


class Learner:
    def __init__(self, config: Config, store: Store) -> None:
        self._config, self._store = config, store
        self._rows: dict[int, np.ndarray] = {}
        self._trained = -1
        self.doubts: dict[int, float] = {}

    @property
    def colour(self) -> bool:
        return any(self._store.windows[id_].colour for id_ in self._store.answers)

    @property
    def model(self) -> Model:
        if self._trained != self._store.revision:
            self._model, self._trained = self._train(), self._store.revision
        return self._model

    def side(self, shape: tuple[int, ...]) -> int:
        return -(-shape[1] // 40)

    def sample(self, shot: Shot) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        picture, side = decode(shot.image), self.side(shot.shape)
        rng = np.random.default_rng([self._config.seed, shot.number])
        corners = rng.integers(np.array(shot.shape[1::-1]) - side, size=(WINDOWS_PER_FRAME, 2))
        boxes = np.hstack([corners, np.full_like(corners, side)])
        rows = self._at(picture, boxes)
        return boxes, rows, rows.mean(0)

    def choose(self, pool: Pool, open_ids: list[int]) -> tuple[list[int], list[int]]:
        picks: list[int] = []
        if len(pool):
            free = np.random.default_rng(len(self._store.windows)).permutation(
                np.flatnonzero(pool.unasked())
            )
            picks = free[: max(self._config.batch_size - len(open_ids), 0)].tolist()
        return picks, list(range(len(open_ids) + len(picks)))

    def meets_new_terrain(self, pool: Pool) -> bool:
        return False

    def has_enough(self, pool: Pool) -> bool:
        return False

    def _at(self, picture: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        grid = describe(picture)
        cells = (boxes[:, :2] + boxes[:, 2:] // 2) * grid.shape[1::-1] // picture.shape[1::-1]
        return grid[cells[:, 1], cells[:, 0]]

    def _train(self) -> Model:
        answers = {i: a for i, a in sorted(self._store.answers.items()) if a != UNKNOWN}
        if len(set(answers.values())) < 2:
            return Model(self._config.body, self.colour)
        for id_ in answers.keys() - self._rows.keys():
            window = self._store.windows[id_]
            self._rows[id_] = self._at(self._store.picture(window.picture), np.array([window.box]))
        rows = np.concatenate([self._rows[id_] for id_ in answers])
        scale = (rows.std(0) + 0.02) * 6
        signs = np.array([1 if a == GROUND else -1 for a in answers.values()], np.float32)
        gram = _kernel(rows / scale, rows / scale) + 0.1 * np.eye(len(rows), dtype=np.float32)
        weights = cv2.solve(gram, signs[:, None])[1][:, 0]
        return KernelModel(self._config.body, self.colour, rows / scale, scale, weights)
