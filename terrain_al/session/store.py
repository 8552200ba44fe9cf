"""The labels, their pixels and their history."""

import dataclasses
import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.session.database import Database
from terrain_al.session.shots import Shot, decode
from terrain_al.vision.faults import is_grey
from terrain_al.vision.windows import Box

_KEPT_UNANSWERED = 200  # So that a reply which crosses a restart still finds its question.


@dataclasses.dataclass(frozen=True)
class Window:
    """A window that was asked about or taught."""

    picture: str
    box: Box
    colour: bool
    asked: bool  # The session chose it, not the operator.


class Store:
    """Every window, and the history of answers, in a Database and mirrored in memory.

    The history is a list of steps, each of which gives answers to some windows or takes them away.
    The labels are what it adds up to, so removing a label loses nothing and undo drops one step.
    Memory changes only after the commit.
    """

    def __init__(self, path: Path | None, *, read_only: bool) -> None:
        self._database = Database(path, read_only=read_only)
        self.close = self._database.close
        self.write_error = self._database.write_error
        self._read = self._database.read
        self.meta = {name: json.loads(text) for name, text in self._read('SELECT * FROM meta')}
        self.revision = 0  # Goes up whenever the labels change.
        self._replay()

    def is_open(self, id_: int) -> bool:
        """Tell whether a window has no answer in the history."""
        return id_ not in self.answers and id_ not in self.set_aside

    def has_colour(self) -> bool:
        """Tell whether any label comes from a colour frame."""
        return any(self.windows[id_].colour for id_ in self.answers)

    def windows_of(self, picture: str) -> dict[Box, int]:
        """Return the ids of a picture's windows, less those that were set aside."""
        return {
            window.box: id_
            for id_, window in self.windows.items()
            if window.picture == picture and id_ not in self.set_aside
        }

    def add(self, shot: Shot, boxes: Sequence[Box], answers: Sequence[int] = ()) -> list[int]:
        """Give new ids to windows of a shot, with their answers as one step if there are any."""
        key, flags = shot.key, (not is_grey(decode(shot.image)), not answers)
        with self._database.transaction() as sql:
            sql.execute('INSERT OR IGNORE INTO pictures VALUES (?, ?)', (key, shot.image))
            insert = 'INSERT INTO windows VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)'
            ids = [sql.execute(insert, (key, *box, *flags)).lastrowid or 0 for box in boxes]
            step = dict(zip(ids, answers, strict=False))
            self._write_step(sql, step)
        self.windows |= {id_: Window(key, box, *flags) for id_, box in zip(ids, boxes, strict=True)}
        if step:
            self._apply(step)
        return ids

    def record(self, step: Mapping[int, int | None]) -> None:
        """Add a step to the history: window ids with their answers, or None to set one aside."""
        with self._database.transaction() as sql:
            self._write_step(sql, step)
        self._apply(step)

    def undo(self) -> dict[int, int | None]:
        """Drop the last step, and return it."""
        last = 'FROM answers WHERE step = (SELECT max(step) FROM answers)'
        step = dict(self._read(f'SELECT window, answer {last}'))
        if not step:
            raise InputError('there is nothing to undo')
        with self._database.transaction() as sql:
            sql.execute(f'DELETE {last}')
        self._replay()
        return step

    def set_meta(self, name: str, value: Any) -> None:
        """Keep a value that JSON can hold."""
        if self.meta.get(name) != value:
            with self._database.transaction() as sql:
                sql.execute('REPLACE INTO meta VALUES (?, ?)', (name, json.dumps(value)))
            self.meta[name] = value

    def picture(self, key: str) -> np.ndarray:
        """Return the BGR pixels of a window's picture."""
        return decode(self._read('SELECT image FROM pictures WHERE key = ?', (key,))[0][0])

    def cached_examples(self, version: str) -> dict[int, np.ndarray]:
        """Return, flat and by window id, the descriptors that were computed with that version."""
        rows = self._read('SELECT window, data FROM examples WHERE version = ?', (version,))
        return {id_: np.frombuffer(data, '<f4') for id_, data in rows}

    def cache_examples(self, version: str, examples: Iterable[tuple[int, np.ndarray]]) -> None:
        """Keep descriptors, so that a start need not compute them from the pictures again."""
        rows = [(id_, version, example.astype('<f4').tobytes()) for id_, example in examples]
        with self._database.transaction() as sql:
            sql.executemany('REPLACE INTO examples VALUES (?, ?, ?)', rows)

    def drop_old_questions(self) -> None:
        """Forget all but the latest windows that have no answer in the history."""
        unanswered = sorted(filter(self.is_open, self.windows))
        if old := [(id_,) for id_ in unanswered[:-_KEPT_UNANSWERED]]:
            with self._database.transaction() as sql:
                sql.executemany('DELETE FROM examples WHERE window = ?', old)
                sql.executemany('DELETE FROM windows WHERE id = ?', old)
                sql.execute('DELETE FROM pictures WHERE key NOT IN (SELECT picture FROM windows)')
            self._replay()

    def _replay(self) -> None:
        # The history is read first: a node may add to the file between the two reads.
        history = self._read('SELECT window, answer FROM answers ORDER BY step, window')
        self.windows = {
            id_: Window(key, Box(*box), bool(colour), bool(asked))
            for id_, key, *box, colour, asked in self._read('SELECT * FROM windows')
        }
        self.answers: dict[int, int] = {}
        self.set_aside: set[int] = set()
        self._apply(dict(history))

    def _apply(self, step: Mapping[int, int | None]) -> None:
        self.revision += 1
        for id_, answer in step.items():
            if answer is None:
                self.answers.pop(id_, None)
                self.set_aside.add(id_)
            else:
                self.answers[id_] = answer
                self.set_aside.discard(id_)

    @staticmethod
    def _write_step(sql: sqlite3.Connection, step: Mapping[int, int | None]) -> None:
        number = sql.execute('SELECT coalesce(max(step), 0) + 1 FROM answers').fetchone()[0]
        rows = [(number, id_, answer) for id_, answer in step.items()]
        sql.executemany('INSERT INTO answers VALUES (?, ?, ?)', rows)
