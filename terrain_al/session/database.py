"""The session file as a file: opening, checking and locking it, and durable transactions."""

import contextlib
import fcntl
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from terrain_al.errors import StoreError

FORMAT = 1
_APPLICATION = int.from_bytes(b'TRAL', 'big')
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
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
);
COMMIT;
"""


class Database:
    """An open session file, or one in memory if `path` is None.

    The rollback journal is used, not the write-ahead log, so that between commits the one file
    holds everything and can be copied.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self.path = path
        # Why a new file could not be made. An empty session stands in until it can.
        self.write_error = ''
        self._resources = contextlib.ExitStack()
        self.close = weakref.finalize(self, self._resources.close)
        try:
            self._open(read_only)
        except BaseException:
            self.close()
            raise

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Return the rows of a query."""
        with self._explained('cannot read'):
            return self._connection.execute(query, parameters).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make changes that are all on the disk when the block ends, or raise and make none."""
        if self.write_error and self.close.alive:
            self._create()
        if self.write_error:
            raise StoreError(self.write_error)
        with self._explained('answers are not being saved: cannot write'), self._connection:
            yield self._connection

    def _open(self, read_only: bool) -> None:
        path = self.path
        if path is not None and read_only and not path.is_file():
            raise StoreError(f'there is no session file {path}: teach one first')
        if path is not None and (read_only or _has_content(path)):
            with self._explained('cannot open'):
                if not read_only:
                    self._hold(path)
                self._connect(path)
                self._connection.execute(f'PRAGMA query_only = {read_only:d}')
                self._check()
        else:
            self._create()

    def _create(self) -> None:
        path = self.path
        self._resources.close()
        try:
            with self._explained('answers are not being saved: cannot create'):
                if path is not None:
                    self._hold(path)
                    if _has_content(path):
                        raise StoreError(f'something else has written {path}: start again')
                self._connect(path)
                self._connection.executescript(_SCHEMA)
            self.write_error = ''
        except StoreError as error:
            if error.__cause__ is None and not self.write_error:
                raise
            self.write_error = str(error)
            self._connect(None)
            self._connection.executescript(_SCHEMA)

    def _connect(self, path: Path | None) -> None:
        # Not mode=ro even for a reader, which may have to roll back a killed writer.
        address = 'file::memory:' if path is None else f'{path.resolve().as_uri()}?mode=rw'
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._resources.callback(self._connection.close)
        self._connection.execute('PRAGMA synchronous = EXTRA')

    def _hold(self, path: Path) -> None:
        """Lock the file against other writers until it is closed or this process dies."""
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
        self._resources.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(
                f'{path} is held by another node or command: stop that one, or name another file'
            ) from None

    def _check(self) -> None:
        if self._pragma('application_id') != _APPLICATION:
            raise StoreError(f'{self.path} is not a terrain_al session: name another file')
        if (version := self._pragma('user_version')) > FORMAT:
            raise StoreError(
                f'{self.path} has the newer format {version}, and this release reads up to '
                f'{FORMAT}: upgrade terrain_al'
            )
        if self._pragma('quick_check(1)') != 'ok':
            raise sqlite3.DatabaseError('it fails the integrity check')

    def _pragma(self, name: str) -> Any:
        return self._connection.execute(f'PRAGMA {name}').fetchone()[0]

    @contextlib.contextmanager
    def _explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except StoreError:
            raise
        except sqlite3.ProgrammingError as error:
            raise StoreError(f'{failure} {self.path or "the session"}: {error}') from error
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f'{failure} {self.path} ({error}): check the path, its permissions and free space'
            ) from error
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f'{self.path} is damaged or is no session file ({error}): restore a copy, or name '
                'another file'
            ) from error


def _has_content(path: Path) -> bool:
    return os.path.exists(path) and path.stat().st_size > 0
