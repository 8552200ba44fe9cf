"""The loop: frames into the pool, questions out, answers in, masks out."""

import collections
import contextlib
import functools
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrain_al.classes import NAMES
from terrain_al.errors import InputError
from terrain_al.frame import Frame, as_frame
from terrain_al.geometry.robot import Robot
from terrain_al.images.masks import as_answers, checked_kinds, checked_mask
from terrain_al.images.painting import checked_stroke, painted_windows, stroke_windows
from terrain_al.images.sizes import resize_mask
from terrain_al.images.windows import Box, Picture
from terrain_al.model.base import Model, Segmentation
from terrain_al.session.agenda import Agenda
from terrain_al.session.config import Config
from terrain_al.session.keeper import Keeper, Rigs
from terrain_al.session.pool import Pool
from terrain_al.session.recipes import Recipe
from terrain_al.session.records import Edits, Label, Query, Status
from terrain_al.session.self_teaching import SelfTeacher
from terrain_al.session.undoing import Reversal, reverse
from terrain_al.session.witnesses import Witnesses
from terrain_al.settings import as_path, check_type
from terrain_al.store.records import Answer, Source
from terrain_al.store.shots import Shot
from terrain_al.store.store import Store

MAX_AUTHOR = 64  # Characters.


class Session:
    """Learns a terrain from answers. Synchronous, and for one thread at a time.

    With a `path`, every change is on the disk before the call returns. The file's settings hold,
    except those that `config` was given. `read_only` opens a file even while a node holds it.
    `recipe` replaces the tuned numbers, for experiments. A change may name its `author`, who can
    then undo it whatever others have done since.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        config: Config | None = None,
        *,
        read_only: bool = False,
        recipe: Recipe | None = None,
    ) -> None:
        self.path = None if path is None else as_path('path', path)
        check_type('config', Config() if config is None else config, Config)
        check_type('read_only', read_only, bool)
        self._store = Store(self.path, read_only=read_only)
        try:
            self._keeper = Keeper(self._store, config, recipe, read_only=read_only)
        except BaseException:
            self.close()
            raise
        recipe, self._learner, self.kinds = (
            self._keeper.recipe,
            self._keeper.learner,
            self._keeper.kinds,
        )
        self._describer = recipe.trainer.describer
        self._pool = Pool(self._describer, self.config, self._store, recipe.repeat)
        self._agenda = Agenda(recipe, self.config, self._pool, self._learner, self._store)
        self._witnesses: dict[str, Witnesses] = collections.defaultdict(  # By camera.
            functools.partial(Witnesses, self._describer, recipe.evidence)
        )
        self._teacher = SelfTeacher(recipe, self._pool, self._agenda, self._learner, self._store)
        self.self_teaching: Robot | None = None  # Set this, and the robot labels what it observes.
        self._frames = 0

    def __enter__(self) -> 'Session':
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file. Nothing is waiting to be written."""
        self._store.database.close()

    @property
    def config(self) -> Config:
        """The settings in force."""
        return self._keeper.config

    @property
    def rigs(self) -> Rigs:
        """What `set_body` and `set_rig` have stored, by camera."""
        return self._keeper.rigs

    @property
    def model(self) -> Model:
        """The immutable model of the present labels, trained when first needed."""
        model = self._learner.training.model
        if self._keeper.writes:
            self._learner.save_examples()
        return model

    @property
    def blank_model(self) -> Model:
        """The model of no labels, which needs no training and calls nothing ground."""
        return self._learner.blank

    @property
    def backlog(self) -> int:
        """How many pictures `model` must first read again, as after an upgrade."""
        return self._learner.backlog()

    @property
    def frozen(self) -> bool:
        """Whether the model is pinned."""
        return self._keeper.frozen

    @property
    def write_error(self) -> str:
        """Why the last write failed, until one succeeds."""
        return self._store.database.write_error

    def recheck_disk(self) -> None:
        """Clear `write_error` if its cause has gone."""
        self._store.database.recheck()

    def segment(self, bgr: Frame | np.ndarray) -> Segmentation:
        """Return the frame's mask and confidence."""
        return self.model.segment(bgr)

    def observe(self, bgr: Frame | np.ndarray, tag: Any = None) -> int:
        """Offer a frame to the pool and return its number. Its questions will carry `tag`."""
        frame = as_frame(bgr)
        number, self._frames = self._frames, self._frames + 1
        if not self.blank_model.fault(frame):
            view = self._pool.add(frame, number, tag)
            if self.self_teaching and not self.frozen:
                self._witnesses[frame.origin.camera].hear(frame, view, self.self_teaching.radius)
                self.teach_itself()
        return number

    def teach_itself(self) -> bool:
        """Let the robot answer one more question, as `observe` does. Tell whether it did."""
        self._check_thawed()
        return self._teacher.teach()

    def drop_own_labels(self) -> int:
        """Remove all labels that the robot made, for good, and return how many they were."""
        self._check_thawed()
        own = list(self._store.own)
        self._store.change_own([], own)
        return len(own)

    def queries(self, *, ask: bool = True) -> list[Query]:
        """Return the open questions, best first, after choosing new ones unless `ask` is false."""
        if self.frozen:
            return []
        if ask:
            self._agenda.update()
        return self._agenda.queries

    def check(self) -> None:
        """Have the next questions drawn at random, to score the mask. `status` has the outcome."""
        self._check_thawed()
        self._agenda.check()

    def answer(self, query_id: int, answer: str, *, author: str = '') -> None:
        """Store the answer to a question, or correct a label."""
        (value, kind), id_ = self.kinds.parse(answer), self._known_id(query_id)
        if id_ in self._store.set_aside:
            raise InputError(f'label {id_} was deleted or reset: undo that to change it')
        earlier = self._store.answers.get(id_)
        first = earlier or self._agenda.checker.scored(id_, Answer(value, Source.QUESTION))
        self._record({id_: first._replace(value=value, kind=kind)}, author)

    def answer_of(self, id_: int) -> str | None:
        """Return a label's answer, or None if there is no such label."""
        check_type('an id', id_, int)
        answer = self._store.answers.get(id_) or self._store.own.get(id_)
        return None if answer is None else self.kinds.word(answer.value, answer.kind)

    def number_of(self, id_: int) -> int | None:
        """Return the `number` of a label, even of one set aside, without training."""
        return self._store.history.numbers.get(id_)

    def teach(
        self, bgr: Frame | np.ndarray, x: float, y: float, answer: str, *, author: str = ''
    ) -> int:
        """Label the window around a pixel of a frame, unasked, and return the label's id."""
        check_type('x', x, float)
        check_type('y', y, float)
        return self.teach_stroke(bgr, [(x, y)], answer, author=author)[0]

    def teach_stroke(
        self, bgr: Frame | np.ndarray, points: ArrayLike, answer: str, *, author: str = ''
    ) -> list[int]:
        """Label a few windows along the line through (x, y) pixels, and return their ids."""
        (value, kind), shot = self.kinds.parse(answer), self._trusted_shot(as_frame(bgr))
        line = checked_stroke(points, shot.frame_shape) * (shot.shape[1] / shot.frame_shape[1])
        boxes = stroke_windows(line, self._describer.side(shot.shape), shot.shape)
        source = Source.PAINTED if len(line) > 1 else Source.POINTED
        return self._teach(shot, dict.fromkeys(boxes, Answer(value, source, kind)), author)

    def teach_mask(
        self,
        bgr: Frame | np.ndarray,
        mask: np.ndarray,
        kinds: np.ndarray | None = None,
        *,
        author: str = '',
    ) -> list[int]:
        """Label a few windows of each region painted in `mask` and `kinds`; return their ids."""
        frame = as_frame(bgr)
        mask, shot = checked_mask(mask, frame.bgr), self._trusted_shot(frame)
        ids = as_answers(
            mask, None if kinds is None else checked_kinds(kinds, mask, self.kinds.names)
        )
        painted = painted_windows(resize_mask(ids, shot.shape), self._describer.side(shot.shape))
        said = {box: self.kinds.parse(self.kinds.words[id_]) for box, id_ in painted.items()}
        answers = {box: Answer(value, Source.PAINTED, kind) for box, (value, kind) in said.items()}
        return self._teach(shot, answers, author)

    def labels(self) -> list[Label]:
        """Return the labels in the order of their ids."""
        doubts, windows, numbers = {}, self._store.windows, self._store.history.numbers
        # If a label makes training fail, it must still be listed, so that it can be deleted.
        with contextlib.suppress(Exception):
            doubts = self._learner.training.doubts
        return [
            Label(
                n,
                self.kinds.word(value, kind),
                doubts.get(n, 0.0),
                windows[n].picture,
                how.value,
                numbers.get(n, 0),
            )
            for n, (value, how, kind, _) in self._store.all_answers().items()
        ]

    def picture(self, id_: int) -> Picture:
        """Return the kept frame and the window of a question or a label."""
        window = self._store.windows[self._known_id(id_)]
        return Picture(self._store.picture(window.picture).copy(), *window.box, window.camera)

    def delete(self, label_id: int, *, author: str = '') -> None:
        """Set a label aside, or drop one of the robot's."""
        if self.answer_of(label_id) is None and label_id not in self._store.set_aside:
            raise InputError(f'there is no label {label_id}')
        if label_id in self._store.own:
            self._check_thawed()
            self._store.change_own([], [int(label_id)])
        else:
            self._record({int(label_id): None}, author)

    def reset(self, *, author: str = '') -> None:
        """Set the operator's labels aside, where `undo` finds them, and drop the robot's."""
        self._record(dict.fromkeys(self._store.answers), author)
        if self._store.own:
            self.drop_own_labels()

    def undo(self, *, author: str = '') -> str:
        """Take back an author's last change to the labels, or anyone's, and say what it was."""
        return self.reverse(author=author, recall=False).text

    def redo(self, *, author: str = '') -> str:
        """Bring back what an author undid last, and say what it was."""
        return self.reverse(author=author, redo=True).text

    def reverse(self, *, author: str = '', redo: bool = False, recall: bool = True) -> Reversal:
        """Undo or redo, for a caller that shows questions by `picture` and so can show old ones."""
        self._check_thawed()
        reversal = reverse(self._store, self._agenda, _checked(author), redo=redo, recall=recall)
        self._teacher.give_way()
        return reversal

    def edits(self) -> Edits:
        """Return the next label's number, and who has something to undo or redo."""
        history = self._store.history
        return Edits(len(history.numbers) + 1, frozenset(history.authors), frozenset(history.redo))

    def freeze(self, frozen: bool = True) -> None:
        """Pin the model across restarts, or release it."""
        check_type('frozen', frozen, bool)
        self._keeper.freeze(frozen)

    def set_body(self, body: str) -> None:
        """Change the outline of the robot's body at once, and store it."""
        self._keeper.set_body(body)
        self._pool.configure(self.config)

    def set_rig(self, camera: str, **parts: float | str | None) -> None:
        """Store a camera's `body` or parts of its mount, for the node. None forgets one."""
        self._check_thawed()
        if not camera and 'body' in parts:
            self.set_body(str(parts.pop('body') or ''))
        self._keeper.set_rig(camera, parts)

    def save_copy(self, path: str | os.PathLike[str]) -> None:
        """Write the whole session to a new file. This is safe while a node is adding to it."""
        self._store.database.save_copy(as_path('path', path))

    def counts(self) -> dict[str, Any]:
        """Return the part of `status` that needs no training."""
        values = collections.Counter(answer.value for answer in self._store.answers.values())
        kinds = collections.Counter(answer.kind for answer in self._store.answers.values())
        return {name: values[value] for value, name in enumerate(NAMES)} | {
            'kinds': {name: kinds[name] for name in self.kinds.names},
            'own': len(self._store.own),
            'pool': len(self._pool),
            'checking': 0 if self.frozen else self._agenda.checking,
            'frozen': self.frozen,
            'outdated': self._keeper.outdated,
        }

    def status(self) -> Status:
        """Return how far teaching has come."""
        verdict = self._agenda.progress(frozen=self.frozen)
        return Status(**self.counts(), **verdict._asdict(), ready=self.model.ready)

    def _trusted_shot(self, frame: Frame) -> Shot:
        self._check_thawed()
        if fault := self.blank_model.fault(frame):
            raise InputError(f'no label was taken, because {fault}')
        return Shot.of(frame)

    def _teach(self, shot: Shot, answers: Mapping[Box, Answer], author: str) -> list[int]:
        ids = self._store.teach(shot, answers, _checked(author))
        self._agenda.close(ids)
        self._teacher.give_way()
        return ids

    def _record(self, changes: Mapping[int, Answer | None], author: str) -> None:
        if self._store.differing(changes):
            self._check_thawed()
            self._store.record(changes, _checked(author))
            self._agenda.close(changes)
            self._teacher.give_way()

    def _known_id(self, id_: int) -> int:
        check_type('an id', id_, int)
        if id_ not in self._store.windows:
            raise InputError(f'there is no question {id_}: use the id of an open one')
        return int(id_)

    def _check_thawed(self) -> None:
        if self.frozen:
            raise InputError('the session is frozen: unfreeze it to change labels')


def _checked(author: str) -> str:
    check_type('author', author, str)
    if len(author) > MAX_AUTHOR or not author.isprintable():
        raise InputError(f'an author is at most {MAX_AUTHOR} printable characters')
    return author
