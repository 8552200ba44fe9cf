"""A log's frames as the node would have them: with the options' lens and mount, and their shape."""

import dataclasses
import logging
import math
from argparse import Namespace
from collections.abc import Iterable, Iterator

from terrain_al.commands.config import given_mount, given_robot
from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.logs.log import Log, LogFrame
from terrain_al.shaping import Shaper

_log = logging.getLogger(__name__)


def sensed(
    frames: Iterable[LogFrame], log: Log, args: Namespace, body: str
) -> Iterator[tuple[LogFrame, str]]:
    """Yield each frame, with the reason if the log has depth and this frame's cannot be used."""
    mount, fov = given_mount(args), math.radians(args.fov_width)
    # Still pictures may each be from another height.
    shaper, remarked = Shaper(given_robot(args), body=body, handheld=not log.rate), False
    for frame in frames:
        lens = Lens.pinhole(frame.bgr.shape[1], frame.bgr.shape[0], fov) if fov else frame.lens
        frame = dataclasses.replace(frame, lens=lens, mount=mount or _own_mount(frame, args))
        fault, remark = '', ''
        if log.has_depth and not lens and not args.depth:
            remark = 'depth is not used without a calibration: add camera.yaml, or give --fov-width'
        elif log.has_depth:
            try:
                frame, remark = shaper.shape(frame), shaper.objection
                fault = '' if frame.relief else 'there is no depth for the frame'
            except InputError as error:
                fault = str(error)
        if remark and not remarked:
            remarked = True
            _log.warning('%s', remark)
        yield frame, fault


def _own_mount(frame: LogFrame, args: Namespace) -> Mount | None:
    if not frame.mount:
        return None
    height = frame.mount.height - args.ground_z
    if height <= 0 and getattr(args, 'scan', False):
        raise InputError(f"the log's TF puts the camera {height:.2f} m up: give --ground-z")
    return dataclasses.replace(frame.mount, height=height) if height > 0 else None
