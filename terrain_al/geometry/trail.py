"""Where the robot has really driven: odometry, checked against the ground that the camera sees.

Wheels also turn when the robot pushes against something, slips or is lifted. So each step counts
only if the ground in the picture has moved by as much as the odometry says.
"""

import cmath
import dataclasses
from typing import NamedTuple

import cv2
import numpy as np

from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.images.sizes import resize

_WIDTH = 320  # Pixels, at which frames are compared.


@dataclasses.dataclass(frozen=True)
class Matching:
    """How two views of the ground are compared. Lengths are in heights of the camera."""

    cell: float = 1 / 30
    patch: tuple[int, int] = (10, 18)  # Cells from its middle, along the view and across it.
    stride: float = 0.5  # The way after which a step is judged.
    longest: float = 3.0  # After a longer one, the views have too little in common.
    slack: float = 0.12  # The picture may disagree by this much, as the body pitches,
    slip: float = 0.25  # and by this share of the step.
    least: float = 0.35  # The correlation of a true match.


class Glimpse(NamedTuple):
    """A small grey picture, and the camera's place in the odometry's frame."""

    grey: np.ndarray
    lens: Lens
    camera: Mount

    @classmethod
    def of(cls, bgr: np.ndarray, lens: Lens, camera: Mount) -> 'Glimpse':
        """Return the glimpse of a frame."""
        small = resize(bgr, _WIDTH, round(_WIDTH * lens.height / lens.width))
        return cls(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), lens, camera)

    @property
    def at(self) -> complex:
        """The camera's x + iy."""
        return complex(self.camera.x, self.camera.y)

    def ground(self, places: np.ndarray) -> np.ndarray:
        """Return the grain of the ground at a grid of x + iy, and 0 where it is out of view."""
        rays = (places - self.at).ravel()
        rays = np.column_stack([rays.real, rays.imag, np.full(len(rays), -self.camera.height)])
        rays = rays @ self.camera.rotation
        rays[:, 2] = np.maximum(rays[:, 2], 1e-3)
        pixels = (self.lens.pixels(rays) + 0.5) * (_WIDTH / self.lens.width) - 0.5
        pixels = pixels.clip(-9, 1e4).astype(np.float32).reshape(*places.shape, 2)
        seen = ((pixels >= 0) & (pixels < self.grey.shape[::-1])).all(axis=2)
        plan = cv2.remap(self.grey, pixels, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        fine, coarse = (cv2.GaussianBlur(plan.astype(np.float32), (0, 0), s) for s in (1, 3))
        return (fine - coarse) * seen

    def nearest(self) -> float:
        """Return how far from the camera the ground comes into view."""
        below = np.arctan(self.lens.height / 2 / self.lens.fy) + self.camera.pitch
        return float(self.camera.height / np.tan(np.clip(below, 0.1, 1.5)))


class Trail:
    """Follows one camera. A leg is a run of steps that were all confirmed."""

    def __init__(self, rules: Matching | None = None) -> None:
        self._rules = rules or Matching()
        self._anchor: Glimpse | None = None

    def follow(self, now: Glimpse) -> str:
        """Return 'stepped' after a confirmed step, 'stayed' within one, or 'lost' as a leg ends."""
        anchor, rules = self._anchor, self._rules
        way = abs(now.at - anchor.at) / now.camera.height if anchor else np.inf
        confirmed = anchor and way < rules.longest and self._agree(anchor, now, way)
        if confirmed and way < rules.stride:
            return 'stayed'
        self._anchor = now
        return 'stepped' if confirmed else 'lost'

    def _agree(self, before: Glimpse, now: Glimpse, way: float) -> bool:
        rules, heading = self._rules, cmath.rect(1, now.camera.yaw)
        if ((now.at - before.at) / heading).real < 0:  # The nearer view gives the sharper patch.
            before, now, heading = now, before, cmath.rect(1, before.camera.yaw)
        cell, (along, across) = rules.cell * now.camera.height, rules.patch
        middle = now.at + heading * (now.nearest() + (along + 2) * cell)

        def grid(margin: int) -> np.ndarray:
            x, y = np.ogrid[
                -along - margin : along + margin + 1, -across - margin : across + margin + 1
            ]
            return middle + heading * cell * (x + 1j * y)

        # The search takes in the place where the patch would be if the robot had not moved.
        margin = round((way + 2 * rules.slack) / rules.cell)
        scores = cv2.matchTemplate(
            before.ground(grid(margin)), now.ground(grid(0)), cv2.TM_CCORR_NORMED
        )
        _, best, _, peak = cv2.minMaxLoc(scores)
        off = abs(complex(*peak) - margin * (1 + 1j)) * rules.cell
        return best > rules.least and off < rules.slack + rules.slip * way
