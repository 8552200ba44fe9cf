"""The rendered garden, and a session that knows its kinds."""

import functools
import tempfile
from pathlib import Path

import numpy as np

from terrain_al import Config, Session
from terrain_al.experiments.operator import answer, show
from terrain_al.logs.world import GardenLog
from terrain_al.simulation.textures import GARDEN_KINDS

PATH, LAWN, MUD = 3, 4, 5


@functools.cache
def garden():
    return list(GardenLog(frames=24, size=(320, 240)))


@functools.cache
def _taught():
    with tempfile.TemporaryDirectory() as folder:
        with Session(Path(folder, 'garden.db'), Config(kinds=GARDEN_KINDS)) as session:
            show(session, garden())
            answer(session, 40)
        return session.path.read_bytes()


def teach_garden(path):
    path.write_bytes(_taught())
    return path


def recall(session, ids=(PATH, LAWN, MUD)):
    """Return the share of each true kind, near the robot, that gets these ids."""
    said = np.array([session.segment(frame).kinds[120:] for frame in garden()])
    true = np.array([frame.kinds[120:] for frame in garden()])
    return [np.mean(said[true == kind] == id_) for kind, id_ in enumerate(ids, PATH)]
