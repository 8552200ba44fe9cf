import collections
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from support.console import until, world

from terrain_al import Session
from terrain_al.console import api, replies
from terrain_al.images.drawing import brightened
from terrain_al.images.windows import Picture


def decoded(reply):
    return cv2.imdecode(np.frombuffer(reply.body, np.uint8), cv2.IMREAD_COLOR)


def test_a_questions_picture_is_its_frame_with_its_window(served):
    query = served.worker.snapshot.queries[0]
    reply = served.request(f'picture/{served.state()["run"]}/{query.id}')
    assert reply.headers['X-Window'] == f'{query.x} {query.y} {query.width} {query.height}'
    window = Picture(world()[query.frame].bgr, query.x, query.y, query.width, query.height)
    assert cv2.absdiff(decoded(reply), brightened(window).bgr).mean() < 4


def test_a_poll_waits_for_a_change(served, monkeypatch):
    served.make_ready()
    monkeypatch.setattr(api, 'HEARTBEAT_S', 600)
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(served.request, f'state?after={served.state()["tag"]}')
        served.call(Session.labels)
        assert not poll.done()
        served.command('freeze', frozen=True)
        assert poll.result().json['frozen']


def test_a_poll_is_answered_at_the_heartbeat_when_nothing_changes(served, monkeypatch):
    monkeypatch.setattr(api, 'HEARTBEAT_S', 0.05)
    state = served.state()
    assert served.request(f'state?after={state["tag"]}').json == state


@pytest.mark.parametrize(('show', 'key'), [('newest', 'number'), ('doubted', 'doubt')])
def test_the_gallery_pages_through_all_labels_in_order(served, show, key):
    for frame in world():
        served.call(lambda session, frame=frame: session.teach_mask(frame.bgr, frame.truth))
    labels = served.call(Session.labels)
    pages = served.request('labels').json['pages']
    listed = (served.request(f'labels?show={show}&page={n}').json for n in range(pages))
    rows = [row for page in listed for row in page['labels']]
    assert pages > 1
    assert sorted(row['id'] for row in rows) == [label.id for label in labels]
    values = {label.id: getattr(label, key) for label in labels}
    assert [values[row['id']] for row in rows] == sorted(values.values(), reverse=True)
    assert served.request('labels?page=999').json['page'] == pages - 1
    ground = served.request('labels?show=ground').json['labels']
    assert {row['answer'] for row in ground} == {'ground'}
    thumbnail = served.request(f'thumbnail/{served.state()["run"]}/{rows[0]["id"]}')
    assert decoded(thumbnail).shape == (api.THUMBNAIL_SIZE, api.THUMBNAIL_SIZE, 3)


@pytest.mark.parametrize(
    ('path', 'status'),
    [
        ('labels?page=-1', 400),
        ('labels?page=' + '9' * 5000, 400),
        ('live?run={run}&after=x', 400),
        ('live?run=earlier', 409),
        ('picture/{run}/99999', 409),
        ('held?run={run}&frame=7', 409),
        ('held?run={run}&label=99999', 409),
        ('held?run=earlier&label=1', 409),
        ('picture/earlier/1', 409),
        ('picture/{run}/x', 404),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_refused_in_one_line(served, path, status):
    reply = served.request(path.format(run=served.state()['run']))
    assert reply.status == status
    assert '\n' not in reply.text


def test_a_flood_of_picture_requests_is_refused_and_crowds_out_no_answer(served):
    state = served.state()
    id_, flood = state['questions'][0], replies.MAX_WAITING + 20
    release = threading.Event()
    served.worker.submit(lambda _: release.wait(60))
    with ThreadPoolExecutor(flood + 1) as pool:
        path = f'thumbnail/{state["run"]}/{id_}'
        requests = [pool.submit(served.request, path) for _ in range(flood)]
        until(lambda: sum(request.done() for request in requests) == 20)
        answer = pool.submit(served.command, 'answer', id=id_, was=None, answer='ground')
        release.set()
    statuses = collections.Counter(request.result().status for request in requests)
    assert statuses == {200: replies.MAX_WAITING, 503: 20}
    assert answer.result().status == 200
