"""A few small rendered frames, and a session file that was taught on them."""

import dataclasses
import functools
import tempfile
from pathlib import Path

import numpy as np
import pytest

from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.experiments.protocol import accuracy
from terrain_al.logs.log import LogFrame
from terrain_al.logs.world import WorldLog
from terrain_al.session.recipes import RECIPES

LABELS = 20


@functools.cache
def scene():
    """Return (bgr, truth) pairs."""
    return [(frame.bgr, frame.truth) for frame in WorldLog(frames=8, size=(320, 240))]


def shown(session):
    """Return the session after it has observed the scene."""
    for bgr, truth in scene():
        session.observe(bgr, truth)
    return session


def miou(model, pairs=None):
    """Score a model on (bgr, truth) pairs, by default the scene's."""
    return accuracy([model], [LogFrame(*pair) for pair in pairs or scene()])[0].miou


@functools.cache
def _taught_file():
    with tempfile.TemporaryDirectory() as folder:
        with Session(Path(folder, 'taught.db')) as session:
            answer(shown(session), LABELS)
        return session.path.read_bytes()


@pytest.fixture
def taught(tmp_path):
    """The path of a session that knows the scene."""
    path = tmp_path / 'taught.db'
    path.write_bytes(_taught_file())
    return path


def breaking_recipe(most):
    """Return a recipe whose training raises once there are more than `most` labels."""
    usual = RECIPES['default']

    class Breaking(type(usual.trainer)):
        def train(self, labels, *others, **named):
            if len(labels.signs) > most:
                raise np.linalg.LinAlgError('singular matrix')
            return super().train(labels, *others, **named)

    return dataclasses.replace(usual, trainer=Breaking())


def pixels(message):
    """Return an unpadded image message as an array."""
    array = np.frombuffer(message.data, np.uint8).reshape(message.height, message.width, -1)
    return array[..., 0] if message.encoding == 'mono8' else array


def expected(path, bgr):
    """Return what a session file makes of a frame, without ROS."""
    with Session(path, read_only=True) as session:
        return session.segment(bgr)
