import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from support.disk import execute, full_disk
from support.scene import miou

from terrain_al import InputError, Session, StoreError

FORMAT_1 = Path(__file__).with_name('format1.db')


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path))


def assert_whole(session):
    labels = session.labels()
    assert session.config.seed == 7
    assert [label.id for label in labels] == [4, 5, 7, 8, 10, 11, 12, 13, 14, 15, 16]
    assert ''.join(label.answer[0] for label in labels) == 'goougogoogu'
    asked = dict(execute(FORMAT_1, 'SELECT id, asked FROM windows'))
    assert [label.source for label in labels] == [
        'question' if asked[label.id] else 'pointed' for label in labels
    ]
    shapes = {session.picture(label.id).bgr.shape for label in labels}
    assert shapes == {(120, 160, 3), (480, 640, 3)}  # A PNG and a JPEG.
    assert miou(session.model) > 75


@pytest.mark.parametrize('read_only', [False, True])
def test_a_frozen_file_of_format_1_opens_whole_and_is_not_written(old, read_only):
    with Session(old, read_only=read_only) as session:
        assert_whole(session)
        assert session.frozen and session.status().outdated
    assert old.read_bytes() == FORMAT_1.read_bytes()


def test_the_first_change_migrates_it_and_every_old_step_can_be_undone(old):
    history = execute(old, 'SELECT step, window, answer FROM answers ORDER BY step')
    with Session(old, read_only=True) as reader, Session(old) as session:
        session.freeze(False)
        assert_whole(reader)
    assert execute(old, 'PRAGMA user_version') == [(2,)]
    for last in sorted({step for step, _, _ in history}, reverse=True):
        then = {id_: value for step, id_, value in history if step <= last}
        words = {id_: 'ugo'[value] for id_, value in then.items() if value is not None}
        with Session(old) as session:
            assert {label.id: label.answer[0] for label in session.labels()} == words
            session.undo()
    with Session(old) as session, pytest.raises(InputError, match='nothing to undo'):
        session.undo()


def test_a_migrated_file_has_the_tables_of_a_new_one(old, tmp_path):
    with Session(old) as session, Session(tmp_path / 'new.db') as new:
        session.freeze(False)
    migrated, made = (
        sorted(
            ' '.join(text.split())
            for (text,) in execute(path, 'SELECT sql FROM sqlite_master WHERE sql NOTNULL')
        )
        for path in (old, new.path)
    )
    assert migrated == made


def test_a_full_disk_leaves_it_in_format_1_and_in_use(old):
    with Session(old) as session:
        with full_disk(), pytest.raises(StoreError, match='not being saved'):
            session.freeze(False)
        assert old.read_bytes() == FORMAT_1.read_bytes()
        session.freeze(False)
        assert_whole(session)


def kill_at_each_statement(folder):
    """Run in a fresh interpreter, which has no threads and so may fork."""
    for last in range(1, 1000):
        path = shutil.copy(FORMAT_1, Path(folder, f'{last}.db'))
        if not (child := os.fork()):
            migrate_until_killed(path, last)
        if os.waitpid(child, 0)[1] != signal.SIGKILL:
            return


def migrate_until_killed(path, last):
    session, statements = Session(path), []

    def count(statement):
        statements.append(statement)
        if len(statements) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    sql: sqlite3.Connection = session._store.database._sql
    sql.execute('PRAGMA cache_size = 1')  # So that half-done work reaches the file.
    sql.set_trace_callback(count)
    session.freeze(False)
    os._exit(0)


def test_a_kill_at_any_statement_of_the_migration_loses_nothing(tmp_path):
    environment = os.environ | {'PYTHONPATH': os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, __file__, tmp_path], env=environment, check=True)
    paths = list(tmp_path.glob('*.db'))
    assert len(paths) > 15 and any(path.read_bytes() != FORMAT_1.read_bytes() for path in paths)
    for path in paths:
        with Session(path) as session:
            assert_whole(session)
            session.freeze(False)
            assert session.undo() == 'restored label 2'


if __name__ == '__main__':
    kill_at_each_statement(sys.argv[1])
