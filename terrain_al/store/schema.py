"""The session file's tables. A new file is made in format 1 and migrated, like an old one."""

import contextlib
import json
import sqlite3

from terrain_al.images.windows import Box
from terrain_al.store.records import OWN_SOURCES, Answer, Contents, Source, Step, Window

APPLICATION = int.from_bytes(b'TRAL', 'big')

# Item n leads from format n to n + 1. Released ones never change. None may rewrite the pictures,
# which would take minutes and double the file.
_MIGRATIONS = (
    f"""
    PRAGMA application_id = {APPLICATION};
    CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE pictures (key TEXT PRIMARY KEY, image BLOB NOT NULL);
    CREATE TABLE windows (
        id INTEGER PRIMARY KEY AUTOINCREMENT CHECK (id <= 2147483647),
        picture TEXT NOT NULL REFERENCES pictures,
        x INTEGER NOT NULL, y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
        colour INTEGER NOT NULL, asked INTEGER NOT NULL
    );
    CREATE TABLE answers (
        step INTEGER NOT NULL,
        window INTEGER NOT NULL REFERENCES windows,
        answer INTEGER CHECK (answer BETWEEN 0 AND 2),
        PRIMARY KEY (step, window)
    );
    CREATE TABLE examples (
        window INTEGER PRIMARY KEY REFERENCES windows, version TEXT NOT NULL, data BLOB NOT NULL
    )
    """,
    """
    CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author TEXT NOT NULL DEFAULT '',
        time REAL,
        undone INTEGER NOT NULL DEFAULT 0
    );
    INSERT INTO steps (id) SELECT DISTINCT step FROM answers;

    ALTER TABLE answers RENAME TO answers_1;
    CREATE TABLE answers (
        step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
        window INTEGER NOT NULL REFERENCES windows ON DELETE CASCADE,
        answer INTEGER CHECK (answer BETWEEN 0 AND 2),
        source TEXT CHECK ((source IS NULL) = (answer IS NULL)),
        kind TEXT NOT NULL DEFAULT '',
        predicted INTEGER,
        PRIMARY KEY (step, window)
    );
    CREATE INDEX answers_by_window ON answers (window);
    INSERT INTO answers (step, window, answer, source)
        SELECT step, window, answer,
            CASE WHEN answer IS NULL THEN NULL WHEN asked THEN 'question' ELSE 'pointed' END
        FROM answers_1 JOIN windows ON windows.id = window;
    DROP TABLE answers_1;

    ALTER TABLE windows ADD COLUMN camera TEXT NOT NULL DEFAULT '';
    ALTER TABLE windows ADD COLUMN stamp_ns INTEGER;
    CREATE INDEX windows_by_picture ON windows (picture)
    """,
)
FORMAT = len(_MIGRATIONS)
_BULKY = ('pictures', 'examples')  # The same in all formats.


def format_of(sql: sqlite3.Connection) -> int:
    """Return a database's format; 0 if it is empty."""
    return sql.execute('PRAGMA user_version').fetchone()[0]


def migrate(sql: sqlite3.Connection, target: int = FORMAT) -> None:
    """Bring the database to a format, within the caller's transaction."""
    for version in range(format_of(sql), target):
        for statement in _MIGRATIONS[version].split(';'):  # `executescript` would commit.
            sql.execute(statement)
        sql.execute(f'PRAGMA user_version = {version + 1}')


def read_contents(sql: sqlite3.Connection) -> Contents:
    """Read a database of any format without changing it."""
    if (version := format_of(sql)) == FORMAT:
        return _read(sql)
    with contextlib.closing(sqlite3.connect(':memory:')) as copy:
        migrate(copy, version)
        tables = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for table in (name for (name,) in tables if name not in _BULKY):
            rows = sql.execute(f'SELECT * FROM {table}')
            marks = ', '.join('?' * len(rows.description))
            copy.executemany(f'INSERT INTO {table} VALUES ({marks})', rows)
        migrate(copy)
        return _read(copy)


def _read(sql: sqlite3.Connection) -> Contents:
    contents = Contents(
        {name: json.loads(text) for name, text in sql.execute('SELECT * FROM meta')}
    )
    windows = 'SELECT id, picture, x, y, width, height, colour, camera FROM windows'
    for id_, picture, *box, colour, camera in sql.execute(windows):
        contents.windows[id_] = Window(picture, Box(*map(int, box)), bool(colour), camera)
    for step, author, undone, id_, value, source, *more in sql.execute(
        'SELECT step, author, undone, window, answer, source, kind, predicted '
        'FROM answers JOIN steps ON steps.id = step ORDER BY step, window'
    ):
        answer = None if value is None else Answer(value, Source(source), *more)
        if answer and answer.source in OWN_SOURCES:
            contents.own[id_] = answer
        else:
            contents.steps.setdefault(step, Step(author, {}, bool(undone))).changes[id_] = answer
    return contents
