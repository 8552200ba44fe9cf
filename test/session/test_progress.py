import numpy as np
from support.scene import scene

from terrain_al import Session
from terrain_al.experiments.operator import answer


def test_it_has_enough_only_after_the_answers_stop_mattering(session):
    answer(session, 10)
    assert not session.status().enough
    answer(session, 70)
    assert session.status().enough and not session.status().new_terrain


def test_new_terrain_is_named_asked_about_first_and_then_learnt(session):
    answer(session, 80)
    session.queries()
    for bgr, truth in scene():
        session.observe(np.ascontiguousarray(bgr[..., ::-1]), truth)
    assert session.status().new_terrain and not session.status().enough
    assert session.queries()[0].frame >= len(scene())
    answer(session, 15)
    assert not session.status().new_terrain


def test_new_terrain_is_no_news_in_the_first_answers_unless_frozen_or_reopened(tmp_path):
    def elsewhere(session):
        for bgr, _ in scene():
            session.observe(np.ascontiguousarray(bgr[..., ::-1]))
        return session.status()

    with Session(tmp_path / 'field.db') as session:
        for y, word in (5, 'obstacle'), (225, 'ground'):
            session.teach(scene()[0][0], 160, y, word)
        assert not elsewhere(session).new_terrain
        session.freeze()
        assert session.status().new_terrain
        session.freeze(False)
    with Session(session.path) as session:
        assert elsewhere(session).new_terrain
