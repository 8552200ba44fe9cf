import contextlib
import errno
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest
from support.disk import execute, full_disk
from support.scene import LABELS, scene, shown

from terrain_al import Session, StoreError

BGR = scene()[0][0]


def label_until_killed(path, pipe):
    with Session(path) as session:
        session.observe(BGR[120:180, 100:180])
        for step in itertools.count():
            word = ('ground', 'obstacle')[step % 2]
            id_ = session.queries()[0].id
            session.answer(id_, word)
            os.write(pipe, f'{id_} {word}\n'.encode())


def kill_200_times(folder):
    """Run in a fresh interpreter, which has no threads and so may fork."""
    rng, total = random.Random(0), 0
    for kill in range(200):
        path = f'{folder}/{kill // 20}.db'
        if kill % 20 == 0:
            acknowledged = {}
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                label_until_killed(path, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with open(reading) as lines:
            # Every tenth dies early, as it creates or opens the file.
            first = [lines.readline()] if kill % 10 else []
            time.sleep(rng.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            new = dict(line.split() for line in [*first, *lines])
        acknowledged |= new
        total += len(new)
        with Session(path) as session:
            assert {id_: session.answer_of(int(id_)) for id_ in acknowledged} == acknowledged
    print(total)


def test_200_kills_at_random_moments_lose_no_acknowledged_answer(tmp_path):
    environment = os.environ | {'PYTHONPATH': os.pathsep.join(sys.path)}
    assert (
        int(subprocess.check_output([sys.executable, __file__, tmp_path], env=environment)) >= 180
    )


def test_a_full_disk_refuses_the_answer_keeps_its_question_and_takes_it_later(taught):
    with Session(taught) as session:
        query, mask = shown(session).queries()[0], session.segment(BGR).mask
        with full_disk(), pytest.raises(StoreError, match='answers are not being saved'):
            session.answer(query.id, 'ground')
        assert session.write_error and session.queries()[0] == query
        assert np.array_equal(session.segment(BGR).mask, mask)
        session.answer(query.id, 'ground')
        assert not session.write_error
    with Session(taught) as session:
        assert len(session.labels()) == LABELS + 1


def test_a_session_opens_and_segments_on_a_full_disk(taught):
    with full_disk(), Session(taught) as session:
        assert session.segment(BGR).mask.any()


def test_a_file_that_could_not_be_made_is_made_once_there_is_room(tmp_path):
    with full_disk():
        session = shown(Session(tmp_path / 'field.db'))
        with pytest.raises(StoreError, match='answers are not being saved: cannot create'):
            session.queries()
    with session:
        session.answer(id_ := session.queries()[0].id, 'ground')
        assert not session.write_error
    with Session(session.path) as session:
        assert session.answer_of(id_) == 'ground'


def edited(statement):
    return lambda path: execute(path, statement)


def foreign(path):
    path.unlink()
    execute(path, 'CREATE TABLE messages (data)')


def torn_picture(path):
    data = bytearray(path.read_bytes())
    data[data.index(execute(path, 'SELECT image FROM pictures')[0][0][-64:])] ^= 1
    path.write_bytes(data)


def overwritten(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + bytes(8192) + data[16384:])


@pytest.mark.parametrize(
    ('spoil', 'cause'),
    [
        (edited('PRAGMA user_version = 3'), 'newer format 3'),
        (edited('DELETE FROM pictures'), 'damaged'),
        (edited('DELETE FROM windows WHERE id = (SELECT max(window) FROM answers)'), 'damaged'),
        (edited('DROP TABLE examples'), 'damaged'),
        (edited("UPDATE answers SET source = 'rumour'"), 'damaged'),
        (edited("UPDATE meta SET value = '{'"), 'damaged'),
        (edited("UPDATE meta SET value = '[1]'"), 'damaged'),
        (torn_picture, 'damaged'),
        (foreign, 'not a terrain_al session'),
        (overwritten, 'damaged'),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), 'damaged'),
        (lambda path: path.write_text('seed: 1\n' * 100), 'no session file'),
    ],
)
@pytest.mark.parametrize('read_only', [False, True])
def test_a_file_that_is_not_right_is_refused_and_left_untouched(taught, spoil, cause, read_only):
    spoil(taught)
    before = taught.read_bytes()
    with pytest.raises(StoreError, match=cause):
        Session(taught, read_only=read_only)
    assert taught.read_bytes() == before


def test_a_held_file_can_be_read_but_not_taken(taught):
    with Session(taught):
        with pytest.raises(StoreError, match='held by another'):
            Session(taught)
        with Session(taught, read_only=True) as reader:
            assert len(reader.labels()) == LABELS
            with pytest.raises(StoreError):
                reader.reset()
    with Session(taught) as session:
        assert len(session.labels()) == LABELS


def test_reading_a_missing_file_makes_none(tmp_path):
    with pytest.raises(StoreError, match='no session file'):
        Session(tmp_path / 'field.db', read_only=True)
    assert not list(tmp_path.iterdir())


def test_a_folder_is_no_session(tmp_path):
    with pytest.raises(StoreError, match='cannot open'):
        Session(tmp_path)


def test_a_full_disk_costs_the_pool_no_window(taught):
    with Session(taught) as session:
        pool = shown(session).status().pool
        for _ in range(3):
            with full_disk(), pytest.raises(StoreError):
                session.queries()
        assert session.status().pool == pool and len(session.queries()) == 5


def test_a_copy_torn_at_any_page_opens_whole_or_is_refused_as_damaged(taught, tmp_path):
    before = taught.read_bytes()
    with Session(taught) as session:
        count = len(session.teach_mask(BGR[:, ::-1], scene()[0][1][:, ::-1]))
    after, outcomes = taught.read_bytes(), set()
    for cut in range(0, len(after), 4096):
        for torn in before[:cut] + after[cut:], after[:cut] + before[cut:]:
            (tmp_path / 'torn.db').write_bytes(torn)
            try:
                with Session(tmp_path / 'torn.db', read_only=True) as copy:
                    outcomes.add(len([copy.picture(label.id) for label in copy.labels()]))
                    assert copy.model.ready
            except StoreError as error:
                assert 'damaged' in str(error)
    assert outcomes == {LABELS, LABELS + count}


@pytest.mark.parametrize(
    'replace', [shutil.copy, shutil.copy2, os.replace, lambda _, to: to.unlink()]
)
def test_a_file_changed_under_the_session_takes_no_answer_and_is_not_harmed(taught, replace):
    backup = shutil.copy(taught, taught.with_name('backup.db'))
    restored = backup.read_bytes()
    with Session(taught) as session:
        session.answer(shown(session).queries()[0].id, 'ground')
        query = session.queries()[0]
        replace(backup, taught)
        for call in lambda: session.answer(query.id, 'ground'), lambda: session.picture(query.id):
            with pytest.raises(StoreError, match='by another program'):
                call()
        assert 'not being saved' in session.write_error and session.segment(BGR).mask.any()
    assert not taught.exists() or taught.read_bytes() == restored


@pytest.mark.parametrize('changed', [False, True])
def test_a_file_that_could_not_be_held_is_written_later_unless_it_changed(taught, changed):
    with mock.patch('os.open', side_effect=OSError(errno.EROFS, 'Read-only file system')):
        session = Session(taught)
        with pytest.raises(StoreError, match='Read-only'):
            session.undo()
    with session:
        if changed:
            execute(taught, 'UPDATE steps SET undone = 1')
        with (
            pytest.raises(StoreError, match='another program')
            if changed
            else contextlib.nullcontext()
        ):
            session.undo()
        assert len(session.labels()) == LABELS - (not changed)


def test_the_lock_is_a_write_lock_on_a_byte_that_sqlite_leaves_alone(taught):
    """NFS locks only a writable descriptor, and there `flock` would cover the whole file."""
    with Session(taught), open('/proc/locks') as locks:
        held = [line.split() for line in locks if f':{taught.stat().st_ino} ' in line]
    assert [(lock[1], lock[3], *lock[-2:]) for lock in held] == [('OFDLCK', 'WRITE', '0', '0')]


if __name__ == '__main__':
    kill_200_times(sys.argv[1])
