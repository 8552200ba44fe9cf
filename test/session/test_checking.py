import numpy as np
import pytest
from scipy.stats import binom
from support.scene import scene, shown

from terrain_al import InputError, Session
from terrain_al.experiments.operator import answer, answer_from
from terrain_al.session.score import Rate

OTHER = {'ground': 'obstacle', 'obstacle': 'ground', 'unknown': 'unknown'}


def run_check(session, say=lambda word: word):
    session.check()
    asked = []
    while session.status().checking:
        asked.append(session.queries()[0])
        session.answer(asked[-1].id, say(answer_from(asked[-1].tag, asked[-1])))
    return asked


@pytest.mark.parametrize('count', [1, 5, 20])
def test_an_interval_holds_the_truth_nine_times_in_ten_whatever_it_is(count):
    low, high = np.array([Rate(wrong, count).interval for wrong in range(count + 1)]).T
    for truth in np.linspace(0, 1, 101):
        inside = np.flatnonzero((low <= truth) & (truth <= high))
        assert binom.pmf(inside, count, truth).sum() >= 0.9


def test_a_check_asks_near_the_robot_and_its_score_outlasts_a_restart(taught):
    with Session(taught) as session:
        asked = run_check(shown(session))
        score = session.status().score
    assert len(asked) == 20 and all(query.check and query.y >= 0.45 * 240 for query in asked)
    assert score.blocked.of > 10 and score.blocked.interval[0] < 0.05
    with Session(taught) as session:
        assert shown(session).status().score == score


def test_the_score_is_that_of_the_model_before_it_learnt_the_check(session):
    answer(session, 10)
    run_check(session, OTHER.get)
    score = session.status().score
    assert score.missed.wrong >= 0.9 * score.missed.of > 10 and not session.status().enough


def test_an_undone_answer_is_still_part_of_the_check(session):
    answer(session, 10)
    last = run_check(session)[-1]
    session.undo()
    assert session.queries()[0] == last and session.status().checking == 1
    session.answer(last.id, 'ground')
    assert session.labels()[-1].source == 'check'


def test_a_check_that_was_asked_for_runs_on_new_terrain_too(session):
    answer(session, 25)
    for bgr, truth in scene():
        session.observe(np.ascontiguousarray(bgr[..., ::-1]), truth)
    assert session.status().new_terrain
    assert sum(query.check for query in run_check(session)) == 20 and session.status().score


def test_enough_needs_a_check_and_then_holds(session):
    shown_so_far = []
    for _ in range(110):
        answer(session, 1)
        shown_so_far.append(session.status().enough)
    assert shown_so_far == sorted(shown_so_far) and shown_so_far[-1] and not shown_so_far[60]


def test_wrong_answers_never_give_enough(session):
    rng = np.random.default_rng(0)
    for _ in range(110):
        query = session.queries()[0]
        word = answer_from(query.tag, query)
        session.answer(query.id, OTHER[word] if rng.random() < 0.3 else word)
        assert not session.status().enough


def test_one_obstacle_among_much_ground_is_not_enough(session):
    for x in range(10, 310, 5):
        session.teach(scene()[x % 8][0], x, 225, 'ground')
    session.teach(scene()[0][0], 160, 5, 'obstacle')
    run_check(session, lambda _: 'ground')
    assert not session.status().enough


def test_there_is_nothing_to_check_without_a_model_or_frames(session, taught):
    with pytest.raises(InputError, match='no mask to check'):
        session.check()
    with Session(taught) as unshown, pytest.raises(InputError, match='no frames'):
        unshown.check()
