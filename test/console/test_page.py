"""The page in real Chromium, against a console in this process."""

import contextlib
import dataclasses
import functools
import http.server
import threading

import cv2
import pytest
from support.browser import PHONE
from support.console import Served, until, world

from terrain_al import Session, StoreError
from terrain_al.console.server import Console
from terrain_al.console.settings import ConsoleSettings
from terrain_al.model.base import Segmentation
from terrain_al.store.database import Database

# Presses again in the same task that shows the next question: the worst moment there is.
SECOND_PRESS = """press => new Promise(resolve => {
  const button = document.querySelector('#question-answers [value=ground]');
  new MutationObserver(() => {
    if (press === 'key') dispatchEvent(new KeyboardEvent('keydown', { key: 'g' }));
    else button.click();
    resolve();
  }).observe(document.getElementById('question-id'), { childList: true });
  button.click();
})"""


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


def test_the_question_stays_while_the_others_are_answered_and_reordered(served, visit):
    tab = visit(served.address)
    shown = tab.question()
    for _ in range(4):
        other = next(q.id for q in served.call(Session.queries) if q.id != shown)
        served.call(lambda session, other=other: session.answer(other, 'obstacle'))
    tab.says('4\nobstacle', '#counts')
    assert tab.answer('ground') == shown


def test_a_tap_holds_the_live_frame_and_corrects_that_spot_on_it(served, visit):
    tab = visit(served.address, PHONE)
    tab.press('Live', 'nav')
    served.show(world()[5].bgr)
    until(lambda: tab.page.locator('#live-note').inner_text() != 'No picture yet')
    box = tab.page.locator('#live-picture').bounding_box()
    tab.page.touchscreen.tap(box['x'] + 0.25 * box['width'], box['y'] + 0.75 * box['height'])
    for frame in world()[6:]:
        served.show(frame.bgr)
        served.live('another operator')
    tab.press('Obstacle', '#live')
    [(id_, answer)] = until(served.answers).items()
    picture = served.call(lambda session: session.picture(id_))
    assert answer == 'obstacle'
    assert cv2.absdiff(picture.bgr, world()[5].bgr).mean() < 4
    assert picture.x < 160 < picture.x + picture.width
    assert picture.y < 360 < picture.y + picture.height


def test_keys_alone_correct_the_live_view_without_answering_the_question(served, visit):
    tab = visit(served.address)
    question = tab.question()
    served.show(world()[5].bgr)
    until(lambda: tab.page.locator('#live-note').inner_text() != 'No picture yet')
    tab.page.locator('#live-picture').press('ArrowDown')
    tab.page.locator('#live-answers [value=ground][aria-disabled=false]').wait_for()
    tab.page.keyboard.press('g')
    assert question not in until(served.answers)
    assert tab.question() == question


def test_the_gallery_changes_and_deletes_a_label_and_undo_brings_it_back(served, visit):
    tab = visit(served.address, PHONE)
    id_ = tab.answer('ground')
    tab.press('Labels', 'nav')
    tab.press(f'Label {id_}: ground')
    tab.press('Obstacle', 'dialog')
    tab.press(f'Label {id_}: obstacle')
    tab.press('Delete')
    tab.says('Deleted', '#message')
    assert served.answers() == {}
    tab.press('Undo')
    tab.button(f'Label {id_}: obstacle').wait_for()
    assert served.answers() == {id_: 'obstacle'}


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
    tab.page.route('**/state*', lambda route: None)
    tab.says('This page is stale', '#advice')
    tab.page.keyboard.press('g')
    tab.page.unroute_all(behavior='ignoreErrors')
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
    assert tab.answer('ground') == question
    tab.says('No mask until', '#advice')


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


@pytest.mark.parametrize(('width', 'height'), [(320, 560), (390, 760), (760, 340)])
def test_on_a_phone_every_control_is_named_large_and_on_the_screen(served, visit, width, height):
    tab = visit(served.address, PHONE | {'viewport': {'width': width, 'height': height}})
    tab.question()
    for panel in ('Question', 'Live', 'Labels'):
        tab.press(panel, 'nav')
        for control in tab.page.locator('button:visible, select:visible').all():
            box = control.bounding_box()
            assert control.get_attribute('aria-label') or control.inner_text()
            assert min(box['width'], box['height']) >= 44
            assert box['x'] + box['width'] <= width
            assert box['y'] + box['height'] <= height
