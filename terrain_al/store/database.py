"""The session file as a file: opening and checking it, and durable transactions."""

import contextlib
import functools
import os
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from terrain_al.errors import InputError, StoreError
from terrain_al.store import schema
from terrain_al.store.lock import Held, Lock, file_state
from terrain_al.store.records import Contents
from terrain_al.store.shots import key_of

_NOT_SAVED = 'answers are not being saved'
_ROOM = 1 << 20  # Bytes: enough for the pictures of a few questions.


class Database:
    """An open session file, or one in memory if `path` is None.

    The rollback journal is used, not the write-ahead log, so that between commits the one file
    holds everything. A file of an older format is migrated with the first change to it.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self.path, self._read_only = path, read_only
        self.write_error = ''  # Why the last write failed, until one succeeds.
        self.contents = Contents()  # As it was when opened.
        self._made = False  # Until there is room for a new file, the session is empty.
        self._lock: Lock | None = None
        self._left_as: tuple[object, ...] = ()
        self._opened_as: tuple[int, ...] = ()
        self._resources = contextlib.ExitStack()
        self.close = weakref.finalize(self, self._resources.close)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Return the rows of a query; none if the file could not be made yet."""
        with self._explained('cannot read'):
            self._check_unchanged('cannot read')
            return self._sql.execute(query, parameters).fetchall() if self._made else []

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make changes that are all on the disk when the block ends, or raise and make none."""
        try:
            with self._explained(f'{_NOT_SAVED}: cannot {"write" if self._made else "create"}'):
                sql = self._writable()
                try:
                    with sql:
                        sql.execute('BEGIN IMMEDIATE')
                        schema.migrate(sql)
                        yield sql
                finally:
                    self._left_as = self._lock.state() if self._lock else ()
        except Held:
            raise  # This is one of several readers of a frozen file, and nothing is amiss.
        except StoreError as error:
            self.write_error = str(error)
            raise
        self.write_error, self._made = '', True

    def recheck(self) -> None:
        """Clear `write_error` if the file could take answers again. The file is not touched."""
        if self.path and self._made and os.access(self.path, os.W_OK):
            with contextlib.suppress(OSError, sqlite3.Error):
                self._writable()
                with tempfile.TemporaryFile(dir=self.path.parent) as trial:
                    trial.write(bytes(_ROOM))
                self.write_error = ''

    def save_copy(self, target: Path) -> None:
        """Write the session, as it is between two changes, to a file that does not exist yet."""
        if os.path.lexists(target):
            raise InputError(f'{target} exists: name a new file for the copy')
        self._check_unchanged('cannot copy')
        if not self._made:
            raise StoreError(self.write_error)
        try:
            with tempfile.TemporaryDirectory(dir=target.parent, prefix='.terrain-al-') as folder:
                with contextlib.closing(sqlite3.connect(Path(folder, 'copy'))) as copy:
                    self._sql.backup(copy)
                Path(folder, 'copy').rename(target)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f'cannot write {target} ({getattr(error, "strerror", error)}): '
                'check the path, its permissions and free space'
            ) from error

    def _open(self) -> None:
        path, held = self.path, None
        if path and self._read_only and not path.is_file():
            raise StoreError(f'there is no session file {path}: teach one first')
        if path and not self._read_only:
            try:
                self._hold(path)
            except Held as error:
                held = error
            except OSError:
                pass  # On a read-only disk it can still give masks.
        if path and (self._read_only or (os.path.exists(path) and path.stat().st_size)):
            with self._explained('cannot open'):
                self._opened_as = file_state(path)
                self._load()
        if held and not self.contents.meta.get('frozen'):  # Any number may read a frozen file.
            raise held
        if not self._made:
            with contextlib.suppress(StoreError), self.transaction():
                pass

    def _load(self) -> None:
        with self._sql as sql:
            sql.execute('BEGIN')  # A node may be adding to the file.
            if self._read_only or sql.execute('PRAGMA schema_version').fetchone()[0]:
                self._check_format(sql)
                self.contents, self._made = _checked_contents(sql), True
        self._left_as = self._lock.state() if self._lock else ()

    def _writable(self) -> sqlite3.Connection:
        if not self.close.alive:
            raise StoreError(f'{_NOT_SAVED}: the session is closed')
        if self.path and self._read_only:
            raise StoreError(f'{_NOT_SAVED}: {self.path} was opened read-only')
        if self.path and not self._lock:
            self._hold(self.path)
            if self.path.stat().st_size and file_state(self.path) != self._opened_as:
                self._left_as = ()  # Something wrote it before the lock could be had.
        self._check_unchanged(_NOT_SAVED)
        return self._sql

    def _hold(self, path: Path) -> None:
        self._lock = self._resources.enter_context(contextlib.closing(Lock(path)))
        self._left_as = self._lock.state()

    @functools.cached_property
    def _sql(self) -> sqlite3.Connection:
        # Not mode=ro even for a reader, which may have to roll back a killed writer.
        address = f'{self.path.resolve().as_uri()}?mode=rw' if self.path else 'file::memory:'
        sql = sqlite3.connect(address, uri=True, check_same_thread=False, isolation_level=None)
        self._resources.callback(sql.close)
        sql.execute('PRAGMA synchronous = EXTRA')
        sql.execute('PRAGMA foreign_keys = ON')
        return sql

    def _check_format(self, sql: sqlite3.Connection) -> None:
        if sql.execute('PRAGMA application_id').fetchone()[0] != schema.APPLICATION:
            raise StoreError(f'{self.path} is not a terrain_al session: name another file')
        if (version := schema.format_of(sql)) > schema.FORMAT:
            raise StoreError(
                f'{self.path} has the newer format {version}, and this release reads up to '
                f'{schema.FORMAT}: upgrade terrain_al'
            )

    def _check_unchanged(self, failure: str) -> None:
        if self._lock and self.close.alive and self._lock.state() != self._left_as:
            raise StoreError(
                f'{failure}: {self.path} was changed, replaced or removed by another program: '
                'start again, to use it as it is now'
            )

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
            raise damaged(self.path, error) from error


def damaged(path: Path | None, cause: object) -> StoreError:
    """Return the error for a file whose contents are wrong."""
    return StoreError(
        f'{path} is damaged or is no session file ({cause}): restore a copy, or name another file'
    )


def _checked_contents(sql: sqlite3.Connection) -> Contents:
    """Read the file, having looked for all that a copy made during a write can get wrong."""
    try:
        if sql.execute('PRAGMA integrity_check(1)').fetchone()[0] != 'ok':
            raise ValueError('it fails the integrity check')
        if sql.execute('PRAGMA foreign_key_check').fetchone():
            raise ValueError('a label has lost its window or its picture')
        if any(key != key_of(image) for key, image in sql.execute('SELECT * FROM pictures')):
            raise ValueError('a picture has changed')
        sql.execute('SELECT window, version, data FROM examples').close()
        return schema.read_contents(sql)
    except (sqlite3.OperationalError, ValueError, TypeError) as error:
        raise sqlite3.DatabaseError(error) from error
