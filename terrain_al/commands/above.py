"""The scan of a log, frame by frame, for `terrain-al segment --scan`."""

from argparse import Namespace

import numpy as np
from scipy.spatial.transform import Rotation

from terrain_al.commands.arguments import STILLS_HZ
from terrain_al.errors import InputError
from terrain_al.geometry.plan import Plan
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model

_LATEST_START = 1.0  # Seconds. A recorder joins its topics one by one, so TF may begin late.


class FromAbove:
    """Runs the node's map on a log's frames."""

    def __init__(self, args: Namespace, model: Model, rate: float | None) -> None:
        self._radius, self._body, self._period = (
            args.robot_radius,
            model.body,
            1 / (rate or STILLS_HZ),
        )
        self._frames = 0
        self._surveyor: Surveyor | None = None

    def draw(self, frame: LogFrame, mask: np.ndarray) -> np.ndarray:
        """Add the next frame's unguarded mask to the map, and return the map at its height."""
        elapsed, self._frames = self._frames * self._period, self._frames + 1
        lens, mount = frame.lens, frame.mount
        if not (lens and mount):
            if self._surveyor or (frame.stamp_ns and elapsed < _LATEST_START):
                return np.zeros((len(mask), len(mask), 3), np.uint8)
            lacks = 'mount: give --height and --pitch' if lens else 'calibration: give --fov-width'
            raise InputError(f'the log has no {lacks}')
        if not self._surveyor or self._surveyor.scanner.lens != lens:
            self._surveyor = Surveyor(lens, mount, body=self._body, radius=self._radius)
        orientation = None
        if frame.tilt:
            angles = frame.pose.heading if frame.pose else 0.0, *frame.tilt[::-1]
            orientation = Rotation.from_euler('ZYX', angles).as_matrix()
        seconds = frame.stamp_ns / 1e9 if frame.stamp_ns else elapsed
        scan = self._surveyor.scan(mask, mount, seconds, frame.pose, orientation, frame.relief)
        return Plan.of(self._surveyor.map, scan).draw(len(mask))
