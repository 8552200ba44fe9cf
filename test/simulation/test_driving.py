import numpy as np
import pytest

from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.geometry.beams import BEAMS
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.world import WorldLog
from terrain_al.simulation.courses import FEATURES, ROBOT_RADIUS, Course
from terrain_al.simulation.driving import drive

WORLD = WorldLog(size=(320, 240))
SEEDS = pytest.mark.parametrize('seed', range(len(FEATURES)), ids=FEATURES)


@pytest.fixture(scope='module')
def model():
    session = Session()
    for frame in WORLD:
        session.observe(frame, frame.truth)
    return answer(session, 30)


@SEEDS
def test_the_driver_crosses_a_course_on_the_scan_alone(model, seed):
    surveyor = Surveyor(WORLD.camera, WORLD.mount, radius=ROBOT_RADIUS)

    def sense(bgr, seconds, pose):
        return surveyor.scan(model.segment(bgr).mask, WORLD.mount, seconds, pose).ranges

    assert drive(Course(seed, WORLD.camera, WORLD.mount), sense).result == 'crossed'


@SEEDS
def test_the_same_driver_crashes_on_an_all_clear_scan(seed):
    course = Course(seed, WORLD.camera, WORLD.mount)
    assert drive(course, lambda *_: np.full(BEAMS, np.inf)).result == 'crashed'
