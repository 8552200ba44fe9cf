import numpy as np
import pytest

from terrain_al import Frame, Robot, Session, Shaper
from terrain_al.experiments.operator import answer
from terrain_al.geometry.beams import BEAMS
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.world import WorldLog
from terrain_al.simulation.courses import (
    FEATURES,
    ROBOT_HEIGHT,
    ROBOT_RADIUS,
    ROUGH_FEATURES,
    Course,
)
from terrain_al.simulation.driving import drive
from terrain_al.simulation.sensors import stereo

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

    def sense(seen, seconds, pose):
        return surveyor.scan(model.segment(seen.bgr).mask, WORLD.mount, seconds, pose).ranges

    assert drive(Course(seed, WORLD.camera, WORLD.mount), sense).result == 'crossed'


@SEEDS
def test_the_same_driver_crashes_on_an_all_clear_scan(seed):
    course = Course(seed, WORLD.camera, WORLD.mount)
    assert drive(course, lambda *_: np.full(BEAMS, np.inf)).result == 'crashed'


@pytest.mark.parametrize('seed', range(len(ROUGH_FEATURES)), ids=ROUGH_FEATURES)
def test_with_depth_it_crosses_a_rough_course(model, seed):
    surveyor = Surveyor(WORLD.camera, WORLD.mount, radius=ROBOT_RADIUS)
    shaper, rng = Shaper(Robot(ROBOT_RADIUS, ROBOT_HEIGHT)), np.random.default_rng(0)

    def sense(seen, seconds, pose):
        depth = stereo(seen.depth, WORLD.camera, rng)
        frame = shaper.shape(Frame(seen.bgr, depth=depth, lens=WORLD.camera, mount=WORLD.mount))
        looks = model.segment(frame).looks
        return surveyor.scan(looks, WORLD.mount, seconds, pose, relief=frame.relief).ranges

    assert drive(Course(seed, WORLD.camera, WORLD.mount, rough=True), sense).result == 'crossed'
