"""Where each pixel looks."""

import dataclasses
import math
from typing import Any

import cv2
import numpy as np

from terrain_al.errors import InputError

# OpenCV takes the first two as one model. Drivers pad any of them with zeros.
_COEFFICIENTS = {'plumb_bob': 14, 'rational_polynomial': 14, 'equidistant': 4}
_OFF_CENTRE = 0.15  # Of the width. No lens is mounted that far off, so such a K is another image's.
_SHORTEST_FOCAL = 0.1  # Of the width: shorter than that of a fisheye that sees all round.
_WIDEST = math.radians(85)  # Off the axis. Beyond it calibrations are guesswork.
_KNOT = 8  # Pixels between rays that are solved for; the others are interpolated.


@dataclasses.dataclass(frozen=True)
class Lens:
    """The calibration of the image as it arrives, in OpenCV's terms.

    `rectification` is CameraInfo's R for a rectified image, row by row, or empty.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    model: str = 'plumb_bob'
    distortion: tuple[float, ...] = ()
    rectification: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        numbers = (self.fx, self.fy, self.cx, self.cy, *self.distortion, *self.rectification)
        if not (np.isfinite(numbers).all() and self.fx > 0 and self.fy > 0):
            raise InputError('the camera is not calibrated: run camera_calibration')
        beyond = self.distortion[_COEFFICIENTS.get(self.model, 0) :]
        if any(beyond) or (any(self.distortion) and len(self.distortion) < 4):
            raise InputError(
                f'cannot use the distortion model {self.model!r:.40} with {len(self.distortion)} '
                f'coefficients: calibrate as one of {", ".join(_COEFFICIENTS)}'
            )

    @classmethod
    def pinhole(cls, width: int, height: int, field_of_view: float) -> 'Lens':
        """Return a perfect lens with that horizontal field of view (rad)."""
        focal = width / 2 / math.tan(field_of_view / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def from_info(cls, info: Any, size: tuple[int, int], *, rectified: bool = False) -> 'Lens':
        """Return the lens of a sensor_msgs/CameraInfo for an image of `size` (width, height)."""
        bin_x, bin_y, roi = info.binning_x or 1, info.binning_y or 1, info.roi
        described = ((roi.width or info.width) // bin_x, (roi.height or info.height) // bin_y)
        matrix = np.reshape(info.p, (3, 4)) if rectified else np.reshape(info.k, (3, 3))
        # Binning and the ROI count from a pixel's corner, a calibration from its centre.
        lens = cls(
            *size,
            fx=float(matrix[0, 0]) / bin_x,
            fy=float(matrix[1, 1]) / bin_y,
            cx=(float(matrix[0, 2]) - roi.x_offset + 0.5) / bin_x - 0.5,
            cy=(float(matrix[1, 2]) - roi.y_offset + 0.5) / bin_y - 0.5,
            model='plumb_bob' if rectified else info.distortion_model,
            distortion=() if rectified else tuple(info.d),
            rectification=tuple(info.r) if rectified and any(info.r) else (),
        )
        if described != size:
            # A crop and a rescaling look alike from here, and a guess would give wrong ranges.
            raise InputError(
                f'camera_info describes a {described[0]}x{described[1]} image, but the frames are '
                f'{size[0]}x{size[1]}: calibrate at this size, or set its binning and roi'
            )
        focal, centre = matrix[0, [0, 2]] / (info.width or size[0])
        if focal < _SHORTEST_FOCAL or abs(centre - 0.5) > _OFF_CENTRE:
            raise InputError(
                f'the calibration cannot be that of a sensor {info.width} pixels wide, with a '
                f'focal length of {matrix[0, 0]:.0f} and its centre at column {matrix[0, 2]:.0f}: '
                'calibrate at this size, and give any binning or crop as binning and roi'
            )
        return lens

    def rays(self, step: int = 1) -> np.ndarray:
        """Return the unit rays of pixels [::step, ::step] in the optical frame, as float32.

        The shape is (rows, columns, 3). A ray is NaN where the calibration does not hold.
        """
        rows, columns = -(-self.height // step), -(-self.width // step)
        u, v = np.meshgrid(np.arange(columns // _KNOT + 2), np.arange(rows // _KNOT + 2))
        x = (u * _KNOT * step - self.cx) / self.fx
        y = (v * _KNOT * step - self.cy) / self.fy
        knots = self._undistort(np.stack([x, y], -1).reshape(-1, 1, 2))
        if self.rectification:
            knots = knots @ np.reshape(self.rectification, (3, 3))
        return cv2.warpAffine(
            knots.reshape(*u.shape, 3).astype(np.float32),
            np.eye(2, 3) * _KNOT,
            (columns, rows),
            borderMode=cv2.BORDER_REPLICATE,
        )

    def pixels(self, points: np.ndarray) -> np.ndarray:
        """Return the (n, 2) x and y in the image of (n, 3) points in front of the optical frame."""
        if self.rectification:
            points = points @ np.reshape(self.rectification, (3, 3)).T
        seen = (points[:, :2] / points[:, 2:])[:, None]
        if len(seen) and self.model == 'equidistant':
            seen = cv2.fisheye.distortPoints(seen.astype(float), np.eye(3), self._coefficients())
        elif len(seen) and any(self.distortion):
            seen = self._distort(seen)
        return seen[:, 0] * (self.fx, self.fy) + (self.cx, self.cy)

    def _undistort(self, seen: np.ndarray) -> np.ndarray:
        """Turn (n, 1, 2) distorted normalised points into (n, 3) unit rays."""
        ideal = again = seen
        if self.model == 'equidistant':
            coefficients = self._coefficients()
            ideal = cv2.fisheye.undistortPoints(seen, np.eye(3), coefficients)
            again = cv2.fisheye.distortPoints(ideal, np.eye(3), coefficients)
        elif any(self.distortion):
            # cv2.undistortPoints stops after 5 steps, pixels short in the corners of a wide lens,
            # and its form that takes a limit has another name in each major version.
            ideal = seen.copy()
            for _ in range(30):
                again = self._distort(ideal)
                if np.abs(seen - again).max() * self.fx < 0.01:
                    break
                gain = np.linalg.norm(ideal, axis=2) / (np.linalg.norm(again, axis=2) + 1e-12)
                ideal = np.clip(ideal + (seen - again) * gain[..., None], -20, 20)
        rays = np.column_stack([ideal[:, 0], np.ones(len(ideal))])
        rays /= np.linalg.norm(rays, axis=1, keepdims=True)
        holds = np.abs(seen - again).max(axis=(1, 2)) * self.fx < 0.25
        rays[~(holds & (rays[:, 2] > math.cos(_WIDEST)))] = np.nan
        return rays

    def _distort(self, ideal: np.ndarray) -> np.ndarray:
        points = np.dstack([ideal, np.ones((len(ideal), 1))])
        still = np.zeros(3)
        return cv2.projectPoints(points, still, still, np.eye(3), self._coefficients())[0]

    def _coefficients(self) -> np.ndarray:
        count = _COEFFICIENTS[self.model]
        return np.array([*self.distortion, *[0.0] * count][:count])
