"""The labels, their pixels and their history."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.errors import StoreError
from terrain_al.features.faults import is_grey
from terrain_al.images.windows import Box
from terrain_al.store.database import Database, damaged
from terrain_al.store.history import History
from terrain_al.store.records import OWN_SOURCES, Answer, Changes, Step, Window
from terrain_al.store.shots import Shot, decode

_KEPT_UNANSWERED = 200  # So that a reply which crosses a restart still finds its question.
_SET_ASIDE = None, None, '', None


class Store:
    """Every window, and the history of answers, in a Database and mirrored in memory.

    The operator's labels are what the history adds up to, so removing one loses nothing. The
    robot's `own` have no history, and one that is dropped is gone.
    Each method is one transaction, and memory changes only after its commit.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self.database = Database(path, read_only=read_only)
        contents = self.database.contents
        self.meta, self.windows = contents.meta, contents.windows
        self.history = History(contents.steps, self.meta.get('redo', {}))
        self.own, self._own_revision = contents.own, 0
        self.unsaved_meta: dict[str, Any] = {}  # Goes to the disk with the next change.
        self._unsaved_renames: list[tuple[str, str]] = []

    @property
    def answers(self) -> dict[int, Answer]:
        """The operator's labels, by window id."""
        return self.history.answers

    @property
    def set_aside(self) -> set[int]:
        """The windows whose label was deleted or reset."""
        return self.history.set_aside

    @property
    def revision(self) -> int:
        """A number that goes up whenever the labels change."""
        return self.history.revision + self._own_revision

    def all_answers(self) -> dict[int, Answer]:
        """Return the operator's labels and the robot's, in the order of their ids."""
        return dict(sorted((self.own | self.answers).items()))

    def is_open(self, id_: int) -> bool:
        """Tell whether a window has no answer in the history, and none from the robot."""
        return id_ not in self.history.numbers and id_ not in self.own

    def has_colour(self) -> bool:
        """Tell whether any label comes from a colour frame."""
        return any(self.windows[id_].colour for id_ in (*self.answers, *self.own))

    def windows_of(self, picture: str) -> dict[Box, int]:
        """Return the ids of a picture's windows, less those that were set aside."""
        return {
            window.box: id_
            for id_, window in self.windows.items()
            if window.picture == picture and id_ not in self.set_aside
        }

    def differing(self, changes: Mapping[int, Answer | None]) -> Changes:
        """Return those of the changes that would alter a label."""
        return {id_: new for id_, new in changes.items() if self.answers.get(id_) != new}

    def ask(self, windows: Sequence[tuple[Shot, Box]]) -> list[int]:
        """Give ids to the windows of new questions."""
        with self._transaction() as sql:
            added = dict(_insert_window(sql, shot, box, asked=True) for shot, box in windows)
        self.windows |= added
        return list(added)

    def teach(self, shot: Shot, answers: Mapping[Box, Answer], author: str) -> list[int]:
        """Label windows of a shot, new or not, as one step. Return their ids."""
        ids = self.windows_of(shot.key)
        new = [box for box in answers if box not in ids]
        if new or self.differing({ids[box]: answers[box] for box in answers}):
            redo = self.history.with_redo(author, [])
            with self._transaction(redo=redo) as sql:
                added = dict(_insert_window(sql, shot, box, asked=False) for box in new)
                ids |= zip(new, added, strict=True)
                step = Step(author, self.differing({ids[box]: answers[box] for box in answers}))
                step_id = _insert_step(sql, step)
            self.windows |= added
            self._put(step_id, step, redo)
        return [ids[box] for box in answers]

    def record(self, changes: Mapping[int, Answer | None], author: str) -> None:
        """Add a step to the history, unless it changes nothing."""
        if differing := self.differing(changes):
            step, redo = Step(author, differing), self.history.with_redo(author, [])
            with self._transaction(redo=redo) as sql:
                step_id = _insert_step(sql, step)
            self._put(step_id, step, redo)

    def change_own(self, new: Sequence[tuple[Shot, Box, Answer]], dropped: Sequence[int]) -> None:
        """Add labels of the robot's, and remove others of them with their windows and pictures."""
        if not (new or dropped):
            return
        with self._transaction() as sql:
            added = dict(_insert_window(sql, shot, box, asked=True) for shot, box, _ in new)
            answers = {id_: answer for id_, (*_, answer) in zip(added, new, strict=True)}
            _insert_step(sql, Step('', dict(answers)))
            _delete_windows(sql, dropped)
        self.windows |= added
        self.own |= answers
        for id_ in dropped:
            del self.own[id_], self.windows[id_]
        self._own_revision += 1

    def reverse(self, step_id: int, author: str) -> None:
        """Undo a step in force, so that `author` can redo it, or redo one that they undid."""
        step = self.history.steps[step_id]
        step = step._replace(undone=not step.undone)
        others = [each for each in self.history.redo.get(author, ()) if each != step_id]
        redo = self.history.with_redo(author, [*others, step_id] if step.undone else others)
        with self._transaction(redo=redo) as sql:
            sql.execute('UPDATE steps SET undone = ? WHERE id = ?', (step.undone, step_id))
        self.history.put(step_id, step, redo)

    def set_meta(self, **values: Any) -> None:
        """Keep values that JSON can hold, and those in `unsaved_meta`."""
        changed = any(self.meta.get(name) != v for name, v in (self.unsaved_meta | values).items())
        if changed or self._unsaved_renames:
            with self._transaction(**values):
                pass

    def rename_kind(self, old: str, new: str) -> None:
        """Rename a kind in the whole history. The file follows with the next change."""
        self.history.rename_kind(old, new)
        self._unsaved_renames.append((new, old))

    def picture(self, key: str) -> np.ndarray:
        """Return the BGR pixels of a window's picture."""
        rows = self.database.read('SELECT image FROM pictures WHERE key = ?', (key,))
        if not rows:
            raise damaged(self.database.path, 'a picture has gone since it was opened')
        return decode(rows[0][0])

    def cached_examples(self, version: str, size: int) -> dict[int, np.ndarray]:
        """Return, by window id, the vectors of `size` floats that that version computed."""
        query = 'SELECT window, data FROM examples WHERE version = ? AND length(data) = ?'
        rows = self.database.read(query, (version, 4 * size))
        return {id_: np.frombuffer(data, '<f4') for id_, data in rows}

    def cache_examples(self, version: str, examples: Iterable[tuple[int, np.ndarray]]) -> None:
        """Keep descriptors if the file can take them. They only save time at the next start."""
        rows = [(id_, version, example.astype('<f4').tobytes()) for id_, example in examples]
        problem = self.database.write_error
        with contextlib.suppress(StoreError), self.database.transaction() as sql:
            sql.executemany('REPLACE INTO examples VALUES (?, ?, ?)', rows)
        self.database.write_error = problem  # That is about answers, which this is not.

    def drop_old_questions(self) -> None:
        """Forget all but the latest windows that have no answer in the history."""
        unused = filter(self.is_open, self.windows.keys() - self.history.redoable_windows())
        if old := sorted(unused)[:-_KEPT_UNANSWERED]:
            with self._transaction() as sql:
                _delete_windows(sql, old)
            for id_ in old:
                del self.windows[id_]

    def _put(self, step_id: int, step: Step, redo: dict[str, list[int]]) -> None:
        self.history.put(step_id, step, redo)
        for id_ in step.changes:
            self.own.pop(id_, None)

    @contextlib.contextmanager
    def _transaction(self, **meta: Any) -> Iterator[sqlite3.Connection]:
        meta = self.unsaved_meta | meta
        with self.database.transaction() as sql:
            rows = [(name, json.dumps(value)) for name, value in meta.items()]
            sql.executemany('REPLACE INTO meta VALUES (?, ?)', rows)
            sql.executemany('UPDATE answers SET kind = ? WHERE kind = ?', self._unsaved_renames)
            yield sql
        self.meta |= meta
        self.unsaved_meta, self._unsaved_renames = {}, []


def _insert_window(
    sql: sqlite3.Connection, shot: Shot, box: Box, *, asked: bool
) -> tuple[int, Window]:
    window = Window(shot.key, box, not is_grey(decode(shot.image)), shot.origin.camera)
    sql.execute('INSERT OR IGNORE INTO pictures VALUES (?, ?)', (shot.key, shot.image))
    row = (shot.key, *box, window.colour, asked, shot.origin.camera, shot.origin.stamp_ns)
    cursor = sql.execute('INSERT INTO windows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)', row)
    return cursor.lastrowid or 0, window


def _delete_windows(sql: sqlite3.Connection, ids: Sequence[int]) -> None:
    sql.executemany('DELETE FROM examples WHERE window = ?', [(id_,) for id_ in ids])
    sql.executemany('DELETE FROM windows WHERE id = ?', [(id_,) for id_ in ids])
    sql.execute('DELETE FROM steps WHERE id NOT IN (SELECT step FROM answers)')
    sql.execute('DELETE FROM pictures WHERE key NOT IN (SELECT picture FROM windows)')


def _insert_step(sql: sqlite3.Connection, step: Step) -> int:
    """Add a step. It takes the place of whatever the robot had said of its windows."""
    sql.executemany(
        'DELETE FROM answers WHERE window = ? AND source IN (?, ?, ?)',
        [(id_, *(source.value for source in OWN_SOURCES)) for id_ in step.changes],
    )
    cursor = sql.execute(
        'INSERT INTO steps (author, time) VALUES (?, ?)', (step.author, time.time())
    )
    rows = [
        (cursor.lastrowid, id_, *((a.value, a.source.value, *a[2:]) if a else _SET_ASIDE))
        for id_, a in step.changes.items()
    ]
    sql.executemany('INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)', rows)
    return cursor.lastrowid or 0
