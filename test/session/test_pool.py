import numpy as np
from support.scene import scene

from terrain_al import Config, Session

BGR = scene()[0][0]


def drive(session, count):
    for step in range(count):
        session.observe(np.roll(scene()[step % 8][0], 23 * (step // 8), axis=1))


def test_a_parked_robot_adds_one_view_whatever_its_noise():
    session, rng = Session(), np.random.default_rng(0)
    for _ in range(20):
        session.observe(np.clip(BGR + rng.normal(0, 4, BGR.shape), 0, 255).astype(np.uint8))
    assert session.status().pool == 100


def test_a_covered_lens_adds_nothing():
    session = Session()
    session.observe(np.zeros_like(BGR))
    assert session.queries() == []


def test_it_is_bounded_and_keeps_both_the_latest_frames_and_early_ones():
    session = Session(config=Config(pool_size=1000, selector='random', batch_size=100))
    drive(session, 100)
    assert session.status().pool == 1000
    frames = {query.frame for query in session.queries()}
    assert min(frames) < 30 and max(frames) == 99


def test_an_open_question_and_its_picture_outlive_eviction():
    session = Session(config=Config(pool_size=200))
    session.observe(BGR[:, ::-1])
    queries = session.queries()
    drive(session, 30)
    assert session.queries() == queries
    assert np.array_equal(session.picture(queries[0].id).bgr, BGR[:, ::-1])
    session.answer(queries[0].id, 'ground')
    assert session.status().ground == 1
