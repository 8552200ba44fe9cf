"""Disks that fail, and a look into a session file."""

import contextlib
import resource
import sqlite3


@contextlib.contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def execute(path, statement):
    """Run one statement on a file, and return its rows."""
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        return sql.execute(statement).fetchall()
