"""The scan of a log, frame by frame, for `terrain-al segment --scan`."""

import dataclasses
import math
from argparse import Namespace

import numpy as np
from scipy.spatial.transform import Rotation

from terrain_al.commands.arguments import STILLS_HZ
from terrain_al.commands.config import given_mount
from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.plan import plan
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model

_LATEST_START = 1.0  # Seconds. A recorder joins its topics one by one, so TF may begin late.


class FromAbove:
    """Runs the node's map on a log's frames, with the log's own rig where no option replaces it."""

    def __init__(self, args: Namespace, model: Model, rate: float | None) -> None:
        self._args, self._body, self._period = args, model.body, 1 / (rate or STILLS_HZ)
        self._mount, self._frames = given_mount(args), 0
        self._surveyor: Surveyor | None = None

    def draw(self, frame: LogFrame, mask: np.ndarray) -> np.ndarray:
        """Add the next frame's mask to the map, and return the map as tall as the frame."""
        elapsed, self._frames = self._frames * self._period, self._frames + 1
        lens, mount = self._lens(frame), self._mount or self._own_mount(frame)
        if not (lens and mount):
            if self._surveyor or (frame.stamp_ns and elapsed < _LATEST_START):
                return np.zeros((len(mask), len(mask), 3), np.uint8)
            lacks = 'mount: give --height and --pitch' if lens else 'calibration: give --fov-width'
            raise InputError(f'the log has no {lacks}')
        if not self._surveyor or self._surveyor.scanner.lens != lens:
            self._surveyor = Surveyor(lens, mount, body=self._body)
        orientation = None
        if frame.tilt:
            angles = frame.pose.heading if frame.pose else 0.0, *frame.tilt[::-1]
            orientation = Rotation.from_euler('ZYX', angles).as_matrix()
        seconds = frame.stamp_ns / 1e9 if frame.stamp_ns else elapsed
        scan = self._surveyor.scan(mask, mount, seconds, frame.pose, orientation)
        return plan(self._surveyor.map, scan, len(mask))

    def _lens(self, frame: LogFrame) -> Lens | None:
        height, width = frame.bgr.shape[:2]
        fov = math.radians(self._args.fov_width)
        return Lens.pinhole(width, height, fov) if fov else frame.lens

    def _own_mount(self, frame: LogFrame) -> Mount | None:
        if not frame.mount:
            return None
        height = frame.mount.height - self._args.ground_z
        if height <= 0:
            raise InputError(f"the log's TF puts the camera {height:.2f} m up: give --ground-z")
        return dataclasses.replace(frame.mount, height=height)
