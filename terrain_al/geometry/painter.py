"""Lays a frame's kinds of ground on the map."""

import cv2
import numpy as np

from terrain_al.geometry.grid import Grid
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.scanner import Sighting

_SIZE = np.array([256, 192])
_WIDEST = 2.5  # The tangent of the angle off the axis, beyond which a fisheye's kinds are unused.


class Painter:
    """Straightens a lens's picture, so that level ground maps to it by a homography."""

    def __init__(self, lens: Lens) -> None:
        rays = lens.rays(8).reshape(-1, 3)
        slopes = (rays[:, :2] / rays[:, 2:]).clip(-_WIDEST, _WIDEST)
        low, high = np.nanmin(slopes, axis=0), np.nanmax(slopes, axis=0)
        scale = _SIZE / (high - low)
        self._straight = np.vstack([np.column_stack([np.diag(scale), -low * scale]), [0, 0, 1]])
        u, v = np.indices(_SIZE[::-1].tolist())[::-1].reshape(2, -1)
        points = np.column_stack([u, v, np.ones(len(u))]) @ np.linalg.inv(self._straight).T
        self._x, self._y = cv2.split(lens.pixels(points).reshape(*_SIZE[::-1], 2).astype('f4'))

    def paint(self, grid: Grid, kinds: np.ndarray, sighting: Sighting) -> None:
        """Paint an image of ids, of the frame's size, as far as its sighting saw the ground."""
        mount = sighting.mount
        from_camera = [[1, 0, -mount.x], [0, 1, -mount.y], [0, 0, -mount.height]]
        straight = cv2.remap(kinds, self._x, self._y, cv2.INTER_NEAREST)
        # Behind the camera a homography gives the same pixels again.
        end = np.where(sighting.view.near < sighting.reached, sighting.reached, np.float32(0))
        grid.paint(straight, self._straight @ mount.rotation.T @ from_camera, end)
