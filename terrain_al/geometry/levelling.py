"""The camera's height, pitch and roll, from the ground that its depth shows."""

import collections
import math

import numpy as np

from terrain_al.geometry.mount import Mount

_POINTS, _TRIES = 600, 80
_NEAR = 4.0  # Metres.
_THICKNESS = 0.02  # Of the ground, in metres.
_LEAST_SHARE = 0.15  # Of the points, that must lie on it.
# A wall in front of a level camera is just like a floor under one that looks straight down.
_PITCHES, _MOST_ROLL = (math.radians(-20), math.radians(65)), math.radians(35)
_KEPT = 20  # Fits.
# How far a mount may be from the fits: as a share of its height, in metres, and in radians.
_SHARE, _METRES, _ANGLE = 0.15, 0.04, math.radians(4)


def fit_mount(points: np.ndarray) -> Mount | None:
    """Return the mount over the lowest large plane in (n, 3) points of the optical frame."""
    rng, points = np.random.default_rng(0), points[(points[:, 2] > 0) & (points[:, 2] < _NEAR)]
    if len(points) < 30:
        return None
    points = points[rng.integers(len(points), size=_POINTS)].astype(np.float64)
    lower = points[points[:, 1] / points[:, 2] >= np.median(points[:, 1] / points[:, 2])]
    a, b, c = lower[rng.integers(len(lower), size=(3, _TRIES))]
    normals = np.cross(b - a, c - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    normals *= np.sign((normals * a).sum(axis=1, keepdims=True))  # Downwards.
    heights = (normals * a).sum(axis=1)
    below = points @ normals.T - heights
    # A table top is a large plane too, but the floor shows beneath it.
    scores = (abs(below) < _THICKNESS).sum(axis=0) - 3 * (below > 5 * _THICKNESS).sum(axis=0)
    scores[~_upright(*_angles(normals.T)) | (heights < 2 * _THICKNESS)] = 0
    if scores.max() < _LEAST_SHARE * _POINTS:
        return None
    down, on = normals[scores.argmax()], abs(below[:, scores.argmax()]) < _THICKNESS
    for _ in range(2):
        middle = points[on].mean(axis=0)
        fitted = np.linalg.eigh(np.cov(points[on].T))[1][:, 0]
        down = fitted * np.sign(fitted @ down)
        on = abs((points - middle) @ down) < _THICKNESS
    pitch, roll = _angles(down)
    return Mount(float(middle @ down), float(pitch), float(roll)) if _upright(pitch, roll) else None


def _angles(down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.arcsin(down[2].clip(-1, 1)), np.arctan2(down[0], down[1])


def _upright(pitch: np.ndarray, roll: np.ndarray) -> np.ndarray:
    return (_PITCHES[0] < pitch) & (pitch < _PITCHES[1]) & (abs(roll) < _MOST_ROLL)


class Leveller:
    """Keeps the latest fits, since any one of them may be of a bump or a ramp."""

    def __init__(self) -> None:
        self._fits: collections.deque[tuple[float, float, float]] = collections.deque(maxlen=_KEPT)
        self.usual: Mount | None = None  # Their median.

    @property
    def settled(self) -> bool:
        """Whether there are enough fits, and nearly all of them agree."""
        return self._agreeing(self.usual) >= 0.8 * _KEPT if self.usual else False

    def add(self, points: np.ndarray) -> Mount | None:
        """Add the fit to (n, 3) points of the optical frame, if there is one, and return it."""
        if fit := fit_mount(points):
            self._fits.append((fit.height, fit.pitch, fit.roll))
            self.usual = Mount(*np.median(self._fits, axis=0).tolist())
        return fit

    def objection(self, mount: Mount) -> str:
        """Return how the depth disagrees with a mount, or ''."""
        if not self.usual or len(self._fits) < _KEPT / 4 or self._agreeing(mount):
            return ''
        found, given = (
            f'height {each.height:.2f}, pitch {each.pitch:.2f} and roll {each.roll:.2f}'
            for each in (self.usual, mount)
        )
        return f"the depth shows the camera at {found}, not at the mount's {given}: check the mount"

    def _agreeing(self, mount: Mount) -> int:
        off = abs(np.array(self._fits) - (mount.height, mount.pitch, mount.roll))
        return int((off < (max(_SHARE * mount.height, _METRES), _ANGLE, _ANGLE)).all(axis=1).sum())
