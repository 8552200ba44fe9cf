"""Kinds and the check, in a real browser."""

import contextlib

from support.browser import in_both_browsers
from support.console import Served, until, world

from terrain_al import Config, Session
from terrain_al.experiments.operator import answer_from


@in_both_browsers
def test_kinds_are_answers_whatever_their_names(visit):
    session = Session(config=Config(kinds='stage=0, constructor=40, robot=80'))
    with contextlib.closing(Served(session, world()[:2])) as served:
        tab = visit(served.address)
        for number, (key, word) in enumerate(
            [('5', 'constructor'), ('6', 'robot'), ('g', 'ground')]
        ):
            tab.question()
            tab.page.keyboard.press(key)
            tab.says(f'Saved label {number + 1} as {word}', '#message')
        tab.says('cost 40', '#question-answers')
        tab.says('Stage', '#legend')
        assert tab.text('#count-robot') == '1'
        tab.page.select_option('#filter', label='Robot only')
        until(lambda: tab.text('#tiles').lower().split() == ['2', 'robot'])


def test_the_page_is_plain_with_no_kinds_cameras_map_or_log(served, visit):
    tab = visit(served.address)
    tab.question()
    for part in '#source', '#map', '#player', '#check', '#score', '.sign.kind':
        assert not tab.page.locator(part).is_visible()


def test_a_check_ends_with_its_figures_in_words(served, visit):
    served.teach(10)
    tab = visit(served.address)
    tab.question()
    tab.press('Check', '#question')
    tab.says('Checking the mask: 20 more', '#advice')
    tab.answer(tab.judge(world()[:4]))
    tab.says('Check question', '#question-number')
    while served.call(Session.status).checking:
        query = served.call(Session.queries)[0]
        served.call(lambda s, q=query: s.answer(q.id, answer_from(q.tag, q)))
    score = served.call(Session.status).score
    tab.says(f'Ground blocked: {score.blocked}', '#score')
    tab.says('more answers should help', '#advice')
