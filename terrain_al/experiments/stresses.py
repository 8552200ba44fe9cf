"""Changes to a camera or to a session's labels that a good learner should not mind."""

import math
from collections.abc import Sequence

import numpy as np

from terrain_al.classes import GROUND, NAMES
from terrain_al.experiments.operator import answer, answer_from
from terrain_al.experiments.protocol import SAFETY_BUDGET, accuracy, held_out_frames, observing
from terrain_al.images.windows import Box
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Model
from terrain_al.session.config import Config
from terrain_al.session.session import Session

# Ten degrees, as a share of the frame's width. Logs of images have no calibration, so this takes
# the field of view to be 70 degrees.
_TILT = math.tan(math.radians(10)) / (2 * math.tan(math.radians(35)))


def tilt_losses(scene: Sequence[LogFrame], config: Config) -> dict[str, float]:
    """Return the mIoU lost by tilting the camera 10 degrees after teaching, against teaching anew.

    The two cameras are the upper and the lower part of each frame, so no pixel is made up.
    """
    shift = round(_TILT * scene[0].bgr.shape[1])
    views = [
        [LogFrame(f.bgr[rows], None if f.truth is None else f.truth[rows]) for f in scene]
        for rows in (slice(-shift), slice(shift, None))
    ]
    models = [answer(observing(view, config), SAFETY_BUDGET) for view in views]
    upper, lower = ([c.miou for c in accuracy(models, held_out_frames(view))] for view in views)
    return {'down': lower[1] - lower[0], 'up': upper[0] - upper[1]}


def label_more_ground(
    session: Session, frames: Sequence[LogFrame], count: int, rng: np.random.Generator
) -> Model:
    """Point at up to `count` random spots of true ground, as many in each frame."""
    usable = [frame for frame in frames if not session.model.fault(frame)]
    for index, frame in enumerate(usable):
        assert frame.truth is not None
        wanted = len(range(index, count, len(usable)))
        for y, x in rng.integers(frame.truth.shape, size=(20 * wanted, 2)).tolist():
            window = Box.around(x, y, frame.truth.shape[1] // 40, frame.truth.shape)
            if wanted and answer_from(frame.truth, window) == NAMES[GROUND]:
                session.teach(frame, x, y, NAMES[GROUND])
                wanted -= 1
    return session.model
