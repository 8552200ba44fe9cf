"""The loop: frames into the pool, questions out, answers in, masks out."""

import collections
import contextlib
import dataclasses
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.errors import InputError, StoreError
from terrain_al.session.agenda import Agenda
from terrain_al.session.config import Config
from terrain_al.session.learner import Learner
from terrain_al.session.pool import Pool
from terrain_al.session.recipes import RECIPES
from terrain_al.session.records import Label, Query, Status
from terrain_al.session.shots import Shot, encode
from terrain_al.session.store import Store
from terrain_al.vision.classes import GROUND, NAMES, OBSTACLE, UNKNOWN, parse_answer
from terrain_al.vision.faults import find_fault
from terrain_al.vision.frames import as_bgr, as_picture, resize_mask
from terrain_al.vision.model import Model, Segmentation
from terrain_al.vision.painting import check_mask, painted_windows
from terrain_al.vision.windows import Box, Picture


class Session:
    """Learns one camera's terrain from answers. Synchronous, and for one thread at a time.

    With a `path`, every change is on the disk before the call returns. `config` defaults to the
    one that the file was taught with. `read_only` opens a file even while a node holds it.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        config: Config | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self._store = Store(self.path, read_only=read_only)
        self.write_error = self._store.write_error  # Why the last write failed, until one succeeds.
        stored = Config(**self._store.meta.get('config', {}))
        self.config = config or stored
        if self.frozen and (changed := self.config.model_changes(stored)):
            self.close()
            raise InputError(
                f'{self.path} is frozen, and another {changed[0]} would change its model: '
                f'keep {getattr(stored, changed[0])!r}, or unfreeze it first'
            )
        self._recipe = RECIPES[self.config.recipe](self.config)
        self._learner = Learner(self._recipe, self._store)
        self._pool = Pool(self._recipe)
        self._agenda = Agenda(self._recipe, self._pool, self._learner)
        self._frames = 0
        if not read_only:
            with contextlib.suppress(StoreError), self._writing():  # It can still segment.
                self._store.drop_old_questions()

    def __enter__(self) -> 'Session':
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file. Nothing is waiting to be written."""
        self._store.close()

    @property
    def model(self) -> Model:
        """The immutable model of the present labels, trained when first needed."""
        return self._learner.training.model

    @property
    def frozen(self) -> bool:
        """Whether the labels are pinned."""
        return self._store.meta.get('frozen', False)

    def segment(self, bgr: np.ndarray) -> Segmentation:
        """Return the frame's mask and confidence."""
        return self.model.segment(bgr)

    def observe(self, bgr: np.ndarray, tag: Any = None) -> int:
        """Offer a frame to the pool and return its number. Its questions will carry `tag`."""
        bgr = as_bgr(bgr)
        number, self._frames = self._frames, self._frames + 1
        picture = as_picture(bgr)
        if not (find_fault(bgr, colour=self._store.has_colour()) or self._pool.repeats(picture)):
            shot = Shot(encode(picture), picture.shape, bgr.shape, number, tag)
            self._pool.add(shot, self._store.windows_of(shot.key))
        return number

    def queries(self, *, ask: bool = True) -> list[Query]:
        """Return the open questions, best first, after choosing new ones unless `ask` is false."""
        if self.frozen:
            return []
        if ask:
            self._agenda.update(self._register)
        return self._agenda.queries

    def answer(self, query_id: int, answer: str) -> None:
        """Store the answer to a question, or correct a label."""
        value = parse_answer(answer)
        self._check_id(query_id)
        if query_id in self._store.set_aside:
            raise InputError(f'label {query_id} was deleted or reset: undo that to change it')
        self._record({int(query_id): value})

    def answer_of(self, id_: int) -> str | None:
        """Return a label's answer, or None if there is no such label."""
        answer = self._store.answers.get(id_)
        return None if answer is None else NAMES[answer]

    def teach(self, bgr: np.ndarray, x: float, y: float, answer: str) -> int:
        """Label the window around a pixel of a frame, unasked, and return the label's id."""
        value, shot = parse_answer(answer), self._trusted_shot(bgr)
        height, width = shot.frame_shape[:2]
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f'the point ({x}, {y}) is outside the {width}x{height} frame')
        scale = shot.shape[1] / width
        box = Box.around(x * scale, y * scale, self._recipe.side(shot.shape), shot.shape)
        return self._teach(shot, {box: value})[0]

    def teach_mask(self, bgr: np.ndarray, mask: np.ndarray) -> list[int]:
        """Label a few windows of each region painted in `mask`, and return their ids."""
        shot = self._trusted_shot(bgr)
        check_mask(mask, shot.frame_shape)
        painted = resize_mask(np.asarray(mask, np.uint8), shot.shape)
        return self._teach(shot, painted_windows(painted, self._recipe.side(shot.shape)))

    def labels(self) -> list[Label]:
        """Return the labels in the order of their ids."""
        doubts, windows = self._learner.training.doubts, self._store.windows
        return [
            Label(id_, NAMES[answer], doubts.get(id_, 0.0), windows[id_].picture)
            for id_, answer in sorted(self._store.answers.items())
        ]

    def picture(self, id_: int) -> Picture:
        """Return the kept frame and the window of a question or a label."""
        self._check_id(id_)
        window = self._store.windows[id_]
        return Picture(self._store.picture(window.picture).copy(), *window.box)

    def delete(self, label_id: int) -> None:
        """Set a label aside."""
        if label_id not in self._store.answers and label_id not in self._store.set_aside:
            raise InputError(f'there is no label {label_id!r:.20}')
        self._record({int(label_id): None})

    def reset(self) -> None:
        """Set all labels aside. They stay in the file, and `undo` brings them back."""
        self._record(dict.fromkeys(self._store.answers))

    def undo(self) -> str:
        """Take back the last change to the labels, and say what it was."""
        self._check_thawed()
        with self._writing():
            step = self._store.undo()
        self._agenda.reopen([id_ for id_ in step if self._store.is_open(id_)])
        (id_, answer), *more = step.items()
        if more:
            return f'{"restored" if answer is None else "took back"} {len(step)} labels'
        return f'restored label {id_}' if answer is None else f'took back {NAMES[answer]} for {id_}'

    def freeze(self, frozen: bool = True) -> None:
        """Pin the labels, and so the model, across restarts; or release them."""
        with self._writing():
            self._store.set_meta('frozen', bool(frozen))

    def counts(self) -> dict[str, Any]:
        """Return the part of `status` that needs no training."""
        labels = collections.Counter(self._store.answers.values())
        counts = {NAMES[value]: labels[value] for value in (GROUND, OBSTACLE, UNKNOWN)}
        return counts | {'pool': len(self._pool), 'frozen': self.frozen}

    def status(self) -> Status:
        """Return how far teaching has come."""
        enough, new_terrain = self._agenda.progress()
        return Status(
            **self.counts(), ready=self.model.ready, enough=enough, new_terrain=new_terrain
        )

    def _register(self, shot: Shot, box: Box) -> int:
        with self._writing():
            return self._store.add(shot, [box])[0]

    def _trusted_shot(self, bgr: np.ndarray) -> Shot:
        self._check_thawed()
        bgr = as_bgr(bgr)
        if fault := find_fault(bgr, colour=self._store.has_colour()):
            raise InputError(f'no label was taken, because {fault}')
        picture = as_picture(bgr)
        return Shot(encode(picture), picture.shape, bgr.shape)

    def _teach(self, shot: Shot, answers: Mapping[Box, int]) -> list[int]:
        ids = self._store.windows_of(shot.key)
        self._record({ids[box]: answers[box] for box in answers if box in ids})
        if new := {box: answer for box, answer in answers.items() if box not in ids}:
            with self._writing():
                added = self._store.add(shot, list(new), list(new.values()))
            ids |= zip(new, added, strict=True)
        return [ids[box] for box in answers]

    def _record(self, step: Mapping[int, int | None]) -> None:
        changes = {id_: new for id_, new in step.items() if self._store.answers.get(id_) != new}
        if changes:
            self._check_thawed()
            with self._writing():
                self._store.record(changes)
            self._agenda.close(set(changes))

    def _check_id(self, id_: int) -> None:
        if isinstance(id_, bool) or id_ not in self._store.windows:
            raise InputError(f'there is no question {id_!r:.20}: use the id of an open one')

    def _check_thawed(self) -> None:
        if self.frozen:
            raise InputError('the session is frozen: unfreeze it to change labels')

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self._store.set_meta('config', dataclasses.asdict(self.config))
            yield
        except StoreError as error:
            self.write_error = str(error)
            raise
        self.write_error = ''
