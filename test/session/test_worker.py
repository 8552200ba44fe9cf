import contextlib
import queue
import sqlite3
import threading

import pytest
from support.scene import LABELS, breaking_recipe, scene

from terrain_al import InputError, Session
from terrain_al.session.worker import MAX_WAITING_CALLS, Worker

BGR = scene()[0][0]


@pytest.fixture
def worker(taught):
    worker = Worker(Session(taught))
    worker.start()
    yield worker
    worker.stop()


def until(worker, condition):
    changes = queue.Queue()
    worker.listen(changes.put)
    while not condition(snapshot := worker.snapshot):
        changes.get(timeout=30)
    return snapshot


def hold(worker):
    """Keep the thread busy until the returned event is set."""
    busy, release = threading.Event(), threading.Event()
    worker.submit(lambda _: (busy.set(), release.wait(30)))
    assert busy.wait(30)
    return release


def test_a_frame_brings_questions_and_an_answer_a_new_model(worker):
    worker.offer(BGR, 'stamp')
    before = until(worker, lambda snapshot: snapshot.queries)
    assert before.queries[0].tag == 'stamp'
    worker.submit(lambda session: session.answer(before.queries[0].id, 'ground')).result(30)
    assert before.queries[0] not in worker.snapshot.queries
    assert until(worker, lambda snapshot: snapshot.model is not before.model).model.ready


def test_while_it_is_busy_masks_go_on_and_a_flood_is_refused(worker):
    release = hold(worker)
    worker.offer(BGR)
    assert worker.snapshot.model.segment(BGR).mask.any()
    futures = [worker.submit(lambda _, n=n: n) for n in range(MAX_WAITING_CALLS + 1)]
    assert 'send this one again' in str(futures.pop().exception(0))
    release.set()
    assert [future.result(30) for future in futures] == list(range(MAX_WAITING_CALLS))


def test_stopping_saves_the_waiting_answers_and_refuses_later_ones(worker, taught):
    release = hold(worker)
    worker.submit(lambda session: session.teach(BGR, 160, 225, 'ground'))
    threading.Timer(0.1, release.set).start()
    worker.stop()
    assert isinstance(worker.submit(Session.undo).exception(0), InputError)
    with Session(taught) as session:
        assert len(session.labels()) == LABELS + 1


@pytest.mark.parametrize('broken', ['observe', 'queries', 'status', 'counts'])
def test_a_fault_shows_keeps_the_model_and_clears_when_it_is_over(worker, broken):
    model = worker.snapshot.model
    worker.submit(lambda session: setattr(session, broken, lambda *_, **__: 1 / 0)).result(30)
    worker.offer(BGR)
    snapshot = until(worker, lambda snapshot: snapshot.error)
    assert 'learning has failed' in snapshot.error and snapshot.model is model
    worker.submit(lambda session: delattr(session, broken)).result(30)
    until(worker, lambda snapshot: not snapshot.error)


def test_a_session_whose_training_fails_still_starts_and_claims_nothing(taught):
    worker = Worker(Session(taught, recipe=breaking_recipe(LABELS // 2)))
    assert 'learning has failed' in worker.snapshot.error
    assert not worker.snapshot.model.segment(BGR).mask.any()
    worker.stop()


def test_with_many_pictures_to_read_again_the_first_snapshot_does_not_wait(taught, monkeypatch):
    monkeypatch.setattr('terrain_al.session.worker._QUICK_START', 2)
    with contextlib.closing(sqlite3.connect(taught)) as sql, sql:
        sql.execute('DELETE FROM examples')
    worker = Worker(Session(taught))
    assert worker.snapshot.loading and not worker.snapshot.model.ready
    worker.start()
    worker.submit(Session.counts).result(60)
    assert worker.snapshot.model.ready and not worker.snapshot.loading
    worker.stop()
