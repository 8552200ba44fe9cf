import cv2
import numpy as np
import pytest
from support.scene import scene

from terrain_al import Session

BGR, TRUTH = scene()[0]
LARGE = cv2.resize(BGR, (1280, 960))  # Kept as a smaller JPEG, so its features differ a little.


@pytest.fixture
def session(taught):
    with Session(taught) as session:
        yield session


@pytest.mark.parametrize('bgr', [BGR, LARGE], ids=['small', 'large'])
def test_a_correction_holds_at_any_spot_against_the_network_and_all_other_labels(session, bgr):
    height, width = bgr.shape[:2]
    corners = [(0, 0), (width - 1, height - 1), (0, height - 1)]
    for x, y in corners + np.random.default_rng(0).integers((width, height), size=(12, 2)).tolist():
        value = 2 if session.segment(bgr).mask[y, x] == 1 else 1
        session.teach(bgr, x, y, ['ground', 'obstacle'][value - 1])
        assert session.segment(bgr).mask[y, x] == value


def test_the_later_of_two_corrections_wins(session):
    session.teach(BGR, 160, 200, 'obstacle')
    session.teach(BGR, 161, 200, 'ground')
    assert session.segment(BGR).mask[200, 161] == 1


def test_a_spot_corrected_to_ground_does_not_hide_what_steps_onto_it(session):
    session.teach(BGR, 160, 200, 'ground')
    visited = cv2.rectangle(BGR.copy(), (152, 165), (168, 210), (40, 30, 120), -1)
    assert session.segment(visited).mask[200, 160] != 1
