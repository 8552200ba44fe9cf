import contextlib
import json

import cv2
import pytest
from support.console import Served, until, world
from support.scene import breaking_recipe

from terrain_al import Session

JSON = {'Content-Type': 'application/json'}


@pytest.fixture
def question(served):
    return served.state()['questions'][0]


def test_an_answer_labels_the_question_that_it_names_and_may_be_repeated(served):
    second = served.state()['questions'][1]
    for _ in range(2):
        assert served.command('answer', id=second, was=None, answer='ground').status == 200
    assert served.answers() == {second: 'ground'}
    assert second not in served.state()['questions']


def test_a_second_tab_or_a_late_reply_does_not_overwrite_an_answer(served, question):
    served.command('answer', id=question, was=None, answer='ground')
    late = served.command('answer', id=question, was=None, answer='obstacle')
    assert late.status == 409
    assert 'was answered ground elsewhere' in late.text
    assert served.command('delete', id=question, was='obstacle').status == 409
    assert served.answers() == {question: 'ground'}


def test_a_label_is_changed_deleted_and_brought_back(served, question):
    served.command('answer', id=question, was=None, answer='ground')
    served.command('answer', id=question, was='ground', answer='obstacle')
    assert served.answers() == {question: 'obstacle'}
    served.command('delete', id=question, was='obstacle')
    for was in (None, 'obstacle'):
        assert served.command('answer', id=question, was=was, answer='ground').status == 409
    assert served.answers() == {}
    served.command('undo')
    assert served.answers() == {question: 'obstacle'}


def test_a_command_that_the_link_repeats_is_carried_out_once(served):
    served.teach(3)
    replies = {served.command('undo', key='the same').json['text'] for _ in range(3)}
    assert len(replies) == 1
    assert len(served.answers()) == 2


def test_an_answer_to_a_question_from_before_a_restart_is_refused(served, question):
    reply = served.command('answer', run='earlier', id=question, was=None, answer='ground')
    assert (reply.status, served.answers()) == (409, {})
    assert 'restarted' in reply.text


def test_a_frozen_session_takes_no_label(served, question):
    assert 'no model to freeze' in served.command('freeze', frozen=True).text
    labels = served.make_ready()
    served.command('freeze', frozen=True)
    assert 'frozen' in served.command('answer', id=question, was=None, answer='ground').text
    assert (served.state()['questions'], served.answers()) == ([], labels)
    served.command('freeze', frozen=False)
    assert question in served.state()['questions']


@pytest.mark.parametrize('size', [(640, 480), (1920, 1080)])
def test_a_tap_labels_the_frame_on_the_screen_not_the_newest(served, size):
    seen = cv2.resize(world()[5].bgr, size)
    served.show(seen)
    frame = int(served.live().headers['X-Frame'])
    served.show(world()[8].bgr)
    assert served.live(after=frame).status == 200  # Still on its way to the screen.
    assert (
        served.command('teach', frame=frame, points=[[0.25, 0.75]], answer='obstacle').status == 200
    )
    [(id_, answer)] = served.answers().items()
    picture = served.call(lambda session: session.picture(id_))
    height, width = picture.bgr.shape[:2]
    assert answer == 'obstacle'
    assert cv2.absdiff(picture.bgr, cv2.resize(seen, (width, height))).mean() < 4
    assert picture.x <= 0.25 * width <= picture.x + picture.width
    assert picture.y <= 0.75 * height <= picture.y + picture.height


def test_a_tap_on_a_frame_that_is_gone_is_refused(served):
    served.show(world()[0].bgr)
    reply = served.command('teach', frame=7, points=[[1, 1]], answer='ground')
    assert (reply.status, served.answers()) == (409, {})
    assert 'no longer kept' in reply.text


def test_a_malformed_command_changes_nothing(served, question):
    good = {'key': 'k', 'run': served.state()['run']}
    answer = good | {'do': 'answer', 'id': question, 'was': None, 'answer': 'ground'}
    tap = good | {'do': 'teach', 'frame': 1, 'points': [[0, 0]], 'answer': 'ground'}
    faults = [{'id': True}, {'id': '1'}, {'id': 1.0}, {'answer': '<b>'}, {'answer': []}, {'do': 0}]
    bodies = [answer | fault for fault in faults] + [good, [], 'text', None]
    bodies += [tap | {'points': [[0, 0], [x, 0]]} for x in (-0.1, 1.1, float('nan'), '0')]
    bodies += [tap | {'points': points} for points in ([], [0, 0], [[0]], 'xy', None)]
    bodies += [good | {'do': 'freeze', 'frozen': 'false'}]
    for body in [*map(json.dumps, bodies), '{', '[' * 1000, b'\xff']:
        assert served.request('command', body, JSON).status == 400, body
    assert (
        served.request('command', json.dumps(answer), {'Content-Type': 'text/plain'}).status == 415
    )
    assert served.answers() == {}
    assert served.request('command', json.dumps(answer), JSON).status == 200


def test_a_label_that_breaks_training_can_be_found_and_deleted():
    session, bgr = Session(recipe=breaking_recipe(2)), world()[0].bgr
    ids = [session.teach(bgr, 300, y, word) for y, word in ((9, 'obstacle'), (400, 'ground'))]
    bad = session.teach(bgr, 300, 450, 'ground')
    with contextlib.closing(Served(session, [])) as served:
        assert 'learning has failed' in served.state()['error']
        assert {row['id'] for row in served.request('labels').json['labels']} == {*ids, bad}
        assert served.command('delete', id=bad, was='ground').status == 200
        until(lambda: served.state()['ready'] and not served.state()['error'])
