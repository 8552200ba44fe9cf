"""The live view: the newest frame, and the frames that operators have on their screens."""

import dataclasses
import functools
import itertools
import time
from typing import TYPE_CHECKING

import cv2
import numpy as np

from terrain_al.classes import OBSTACLE
from terrain_al.errors import InputError
from terrain_al.images.drawing import doubt_view, overlay

if TYPE_CHECKING:
    from terrain_al.model.base import Segmentation

LONGEST_SIDE = 640
STALE_S = 2.0
MAX_VIEWERS = 16
MAX_KEPT_BYTES = 64 << 20


@dataclasses.dataclass(frozen=True, eq=False)
class LiveFrame:
    """A frame with its mask."""

    number: int
    time: float
    bgr: np.ndarray
    segmentation: 'Segmentation'

    def draw(self, view: str) -> np.ndarray:
        """Return the 'mask' or 'doubt' view, at a size for the page."""
        height, width = self.bgr.shape[:2]
        scale = min(1.0, LONGEST_SIDE / max(height, width))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        bgr = cv2.resize(self.bgr, size)
        if view == 'doubt':
            return doubt_view(bgr, cv2.resize(self.segmentation.confidence, size))
        mask = cv2.resize(self.segmentation.mask, size, interpolation=cv2.INTER_NEAREST)
        shade = _stripes(*size) * (mask == OBSTACLE)
        return cv2.subtract(overlay(bgr, mask), cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR))


@functools.lru_cache(maxsize=1)
def _stripes(width: int, height: int) -> np.ndarray:
    """Stripes tell obstacle from ground where colour cannot: in glare, or for some eyes."""
    return 80 * (np.add.outer(np.arange(height), np.arange(width)) % 16 < 2).astype(np.uint8)


class Live:
    """`show` is for the mask's thread, the rest for the server's."""

    def __init__(self) -> None:
        self.newest: LiveFrame | None = None
        self._numbers = itertools.count(1)
        self._kept: dict[str, dict[int, np.ndarray]] = {}  # By viewer, least recent first.

    def show(self, bgr: np.ndarray, segmentation: 'Segmentation') -> None:
        """Replace the newest frame."""
        self.newest = LiveFrame(next(self._numbers), time.monotonic(), bgr, segmentation)

    def camera(self) -> dict[str, str]:
        """Return the camera's state ('none', 'stale' or 'live') and why it is not trusted."""
        newest = self.newest
        if newest is None:
            return {'camera': 'none', 'fault': ''}
        if time.monotonic() - newest.time > STALE_S:
            return {'camera': 'stale', 'fault': ''}
        return {'camera': 'live', 'fault': newest.segmentation.fault}

    def keep(self, viewer: str, on_screen: int, sent: LiveFrame) -> None:
        """Keep the two frames that a viewer can tap: the one on its screen and the one on its way.

        Keeping them by viewer lets one operator ponder a frame while another watches the stream.
        """
        before = self._kept.pop(viewer, {})
        self._kept[viewer] = {n: bgr for n, bgr in before.items() if n == on_screen}
        self._kept[viewer][sent.number] = sent.bgr
        while len(self._kept) > MAX_VIEWERS or (
            len(self._kept) > 1 and self._kept_bytes() > MAX_KEPT_BYTES
        ):
            del self._kept[next(iter(self._kept))]

    def hold(
        self, viewer: str, number: int, bgr: np.ndarray, segmentation: 'Segmentation'
    ) -> LiveFrame:
        """Keep the frame that a viewer is correcting. If its `number` is 0, it gets a new one."""
        frame = LiveFrame(number or next(self._numbers), time.monotonic(), bgr, segmentation)
        self.keep(f'{viewer} holds', 0, frame)  # Apart, as a live frame may still be on its way.
        return frame

    def frame(self, number: int) -> np.ndarray:
        """Return a frame that was sent to a viewer, as the camera gave it."""
        for frames in self._kept.values():
            if number in frames:
                return frames[number]
        raise InputError('that frame is no longer kept: press Resume, and tap a new one')

    def _kept_bytes(self) -> int:
        sizes = {n: bgr.nbytes for frames in self._kept.values() for n, bgr in frames.items()}
        return sum(sizes.values())
