"""The page in a real browser, against a console in this process."""

import contextlib
import dataclasses
import functools
import http.server
import threading

import pytest
from support.browser import DESKTOP, PHONE, in_both_browsers
from support.console import Served, until, world

from terrain_al import Session, StoreError
from terrain_al.console.server import Console
from terrain_al.console.settings import ConsoleSettings
from terrain_al.logs.log import LogFrame
from terrain_al.model.base import Segmentation
from terrain_al.store.database import Database

# Presses again in the same task that shows the next question: the worst moment there is.
SECOND_PRESS = """press => new Promise(resolve => {
  const button = document.querySelector('#question-answers [value=ground]');
  new MutationObserver(() => {
    if (press === 'key') dispatchEvent(new KeyboardEvent('keydown', { key: 'g' }));
    else button.click();
    resolve();
  }).observe(document.getElementById('question'), { attributeFilter: ['data-id'] });
  button.click();
})"""


@in_both_browsers
@pytest.mark.parametrize('press', ['key', 'pointer'])
def test_the_second_half_of_a_double_press_does_not_answer_the_next_question(served, visit, press):
    tab = visit(served.address)
    first = tab.question()
    tab.page.evaluate(SECOND_PRESS, press)
    assert tab.question() != first
    assert served.answers() == {first: 'ground'}


def test_a_held_key_or_finger_answers_no_further_question(served, visit):
    tab = visit(served.address)
    first = tab.question()
    tab.button('Obstacle', '#question').hover()
    tab.page.mouse.down()
    tab.page.keyboard.down('g')
    until(lambda: tab.question() != first)
    tab.page.keyboard.down('g')  # A repeat, as the key has not come up.
    tab.page.mouse.up()
    second = tab.answer('unknown')
    assert served.answers() == {first: 'ground', second: 'unknown'}


@in_both_browsers
def test_the_question_stays_while_the_others_are_answered_and_reordered(served, visit):
    tab = visit(served.address)
    shown = tab.question()
    for _ in range(4):
        other = next(q.id for q in served.call(Session.queries) if q.id != shown)
        served.call(lambda session, other=other: session.answer(other, 'obstacle'))
    tab.says('4\nobstacle', '#counts')
    assert tab.answer('ground') == shown


@in_both_browsers
@pytest.mark.parametrize('device', [DESKTOP, PHONE], ids=['desk', 'phone'])
def test_questions_are_numbered_in_order_and_take_the_answers_given(served, visit, device):
    tab, given = visit(served.address, device), {}
    for number, word in enumerate(['ground', 'obstacle', 'unknown', 'ground'], 1):
        tab.question()
        assert tab.text('#question-number') == f'Question {number}'
        given[tab.answer(word)] = word
    assert served.answers() == given
    for meaning in 'fine to drive on', 'sky too', 'both, or unclear':
        tab.says(meaning, '#question-answers')


def test_a_dark_question_is_brightened_on_the_screen_only(visit):
    dark = LogFrame(world()[0].bgr // 8, world()[0].truth)
    with contextlib.closing(Served(Session(), [dark])) as served:
        tab = visit(served.address)
        id_ = tab.question()
        tab.says('Brightened', '#question')
        assert tab.pixels('#question .zoom').mean() > 60
        assert served.call(lambda session: session.picture(id_)).bgr.mean() < 20


def test_the_first_answers_of_a_session_bring_no_news_of_new_terrain(visit):
    blue = [LogFrame(frame.bgr[..., ::-1].copy(), frame.truth) for frame in world()[1:6]]
    with contextlib.closing(Served(Session(), blue)) as served:
        served.make_ready()
        tab = visit(served.address)
        tab.says('Learning', '#advice')
        tab.press('Freeze')
        tab.says('New terrain. Unfreeze', '#advice')


def test_freezing_stops_the_questions_until_it_is_undone(served, visit):
    labels = served.make_ready()
    tab = visit(served.address)
    tab.press('Freeze')
    tab.says('The model is frozen', '#question')
    tab.page.keyboard.press('g')
    tab.press('Unfreeze')
    id_ = tab.answer('obstacle')
    assert served.answers() == labels | {id_: 'obstacle'}


def test_an_answer_whose_reply_is_lost_is_sent_again_and_taken_once(served, visit):
    tab = visit(served.address)
    tab.page.route('**/command', lambda route: (route.fetch(), route.abort()), times=1)
    id_ = tab.answer('ground')
    assert tab.question() != id_
    assert served.answers() == {id_: 'ground'}


def test_a_silent_link_shows_as_stale_takes_no_answer_and_recovers(served, visit):
    tab = visit(served.address)
    question = tab.question()
    with tab.silent('**/state*'):
        tab.says('This page is stale', '#advice')
        tab.page.keyboard.press('g')
    assert tab.answer('obstacle') == question
    assert served.answers() == {question: 'obstacle'}


def test_on_a_full_disk_it_says_so_and_keeps_the_question(served, visit, monkeypatch):
    def full(_):
        raise StoreError('answers are not being saved: the disk is full')

    tab = visit(served.address)
    question = tab.question()
    with monkeypatch.context() as patch:
        patch.setattr(Database, '_writable', full)
        tab.page.keyboard.press('g')
        tab.says('Answers are not being saved', '#advice')
        tab.says('That was not saved', '#message')
    tab.says('No mask until', '#advice')  # Both alarms end with their cause, unprompted.
    until(lambda: not tab.page.locator('.alarm').count())
    assert tab.answer('ground') == question


def test_the_alarm_of_a_lost_link_ends_when_the_link_is_back(served, visit):
    tab = visit(served.address)
    tab.question()
    tab.page.route('**/command', lambda route: route.abort())
    tab.page.keyboard.press('g')
    tab.page.context.set_offline(True)
    tab.says('did not confirm', '#message.alarm')
    tab.says('This page is stale', '#advice')
    tab.page.context.set_offline(False)
    tab.says('Link up', '#link')
    assert not tab.page.locator('.alarm').count()


def test_progress_and_faults_show_as_plain_text(served, visit, monkeypatch):
    served.teach(12)
    tab = visit(served.address)
    status = served.call(Session.status)
    for text, flags in ('New terrain', (True, False)), ('It has enough', (False, True)):
        told = dataclasses.replace(status, new_terrain=flags[0], enough=flags[1], ready=True)
        monkeypatch.setattr(Session, 'status', lambda _, told=told: told)
        served.call(Session.queries)
        tab.says(text, '#advice')
    frame = world()[0]
    served.console.show(frame.bgr, Segmentation(frame.truth, fault='<b>lens</b> covered'))
    tab.says('<b>lens</b> covered', '#advice')
    monkeypatch.setattr(Session, 'status', lambda _: 1 / 0)
    served.call(Session.queries)
    tab.says('ZeroDivisionError', '#advice')


def test_a_page_left_open_says_when_the_token_has_changed(served, visit):
    tab = visit(served.address)
    tab.question()
    served.console.stop()
    served.console = Console(
        served.worker, ConsoleSettings(console_port=served.url.port), token='x'
    )
    served.console.start()
    tab.says('The token has changed', '#advice')


def test_two_robots_on_one_host_both_work_in_one_browser(served, visit):
    with contextlib.closing(Served(Session(), world()[4:6], token='f' * 32)) as other:
        tab = visit(served.address)
        second = tab.page.context.new_page()
        second.goto(other.address)
        second.locator('#question-answers [value=obstacle]').click()
        tab.page.bring_to_front()
        tab.answer('ground')
        assert list(served.answers().values()) == ['ground']
        assert list(until(other.answers).values()) == ['obstacle']


def test_a_page_of_another_origin_cannot_label_even_with_the_token(served, visit, tmp_path):
    state = served.state()
    command = {'key': 1, 'run': state['run'], 'do': 'answer', 'was': None, 'answer': 'ground'}
    (tmp_path / 'index.html').write_text('another site')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(('127.0.0.1', 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        outcomes = visit(f'http://127.0.0.1:{site.server_port}/').page.evaluate(
            """([address, command]) => Promise.all(['cors', 'no-cors'].map(mode => fetch(address, {
              mode, method: 'POST', body: JSON.stringify(command),
              headers: { 'Content-Type': 'application/json' },
            }).then(reply => reply.ok, () => false)))""",
            [f'{served.address}command', command | {'id': state['questions'][0]}],
        )
        site.shutdown()
    assert (outcomes, served.answers()) == ([False, False], {})
