"""The commands that set a camera up: the robot's outline in its frames, and its mount."""

import dataclasses
import json
from typing import TYPE_CHECKING

import cv2
import numpy as np

from terrain_al.console.live import Optics
from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.ranging import mount_from
from terrain_al.images.body import parse_body

if TYPE_CHECKING:
    from terrain_al.session.session import Session

_SNAP = 0.03  # A finger that comes this near the frame's edge has meant it.
_LEAST_AREA = 0.001  # Of the frame.
_MOST_OUTLINES = 16


def add_outline(session: 'Session', frame: Frame, points: np.ndarray) -> str:
    """Add a polygon, in fractions of the frame, to the body that the frame's camera sees."""
    corners = np.where(abs(points - 0.5) > 0.5 - _SNAP, points.round(), points)
    if len(corners) < 3 or cv2.contourArea(corners.astype(np.float32)) < _LEAST_AREA:
        raise InputError("that line encloses nothing: draw all the way around the robot's body")
    camera = frame.origin.camera
    known = parse_body(session.rigs.get(camera, {}).get('body', frame.body or ''))
    if len(known) >= _MOST_OUTLINES:
        raise InputError(f'the body has {len(known)} outlines already: clear them, and draw fewer')
    session.set_rig(camera, body=json.dumps([each.tolist() for each in (*known, corners)]))
    return 'saved the outline: what lies inside it is left out'


def find_mount(session: 'Session', frame: Frame, optics: Optics, feet: np.ndarray) -> str:
    """Store the mount that two rows of x, y and metres give, with what else is known of it."""
    mount = mount_from(*optics(frame), feet[:, :2], feet[:, 2])
    parts = {name: value or None for name, value in dataclasses.asdict(mount).items()}
    session.set_rig(frame.origin.camera, **parts | {'pitch': mount.pitch})
    return f'saved: the lens is {mount.height:.2f} m up, with a pitch of {mount.pitch:.2f} rad'


def forget(session: 'Session', camera: str, what: str) -> str:
    """Forget a camera's 'body' or 'mount'."""
    names = ['body'] if what == 'body' else [part.name for part in dataclasses.fields(Mount)]
    session.set_rig(camera, **dict.fromkeys(names))
    return f'cleared the {what} that was set up here'
