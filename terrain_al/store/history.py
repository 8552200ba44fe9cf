"""The steps that were taken, and the labels that they add up to."""

from terrain_al.store.records import Answer, Changes, Step


class History:
    """Each step gives answers to some windows or takes them away. A later one overrides an earlier.

    An undone step keeps its place, so neither undoing nor redoing it disturbs what came after.
    """

    def __init__(self, steps: dict[int, Step], redo: dict[str, list[int]]) -> None:
        self.steps = steps  # By id, oldest first.
        self.redo = redo  # By whoever undid them, the latest last. No list is empty.
        self.revision = 0  # Goes up whenever the labels change.
        self._replay()

    def to_undo(self, author: str) -> int | None:
        """Return the id of an author's last step in force, or of anyone's if `author` is empty."""
        steps = reversed(self.steps.items())
        return next((n for n, s in steps if not s.undone and author in ('', s.author)), None)

    def to_redo(self, author: str) -> int | None:
        """Return the id of the step that an author undid last, unless they have taken one since."""
        return next((n for n in reversed(self.redo.get(author, ())) if n in self.steps), None)

    def with_redo(self, author: str, steps: list[int]) -> dict[str, list[int]]:
        """Return `redo` with one author's list replaced."""
        return {name: ids for name, ids in (self.redo | {author: steps}).items() if ids}

    def redoable_windows(self) -> set[int]:
        """Return the windows that a redo could still need."""
        waiting = self.steps.keys() & {n for ids in self.redo.values() for n in ids}
        return {id_ for n in waiting for id_ in self.steps[n].changes}

    def kinds(self) -> set[str]:
        """Return the kinds of ground that any step names."""
        answers = (answer for step in self.steps.values() for answer in step.changes.values())
        return {answer.kind for answer in answers if answer and answer.kind}

    def rename_kind(self, old: str, new: str) -> None:
        """Rename a kind in every step."""
        for step in self.steps.values():
            for id_, answer in step.changes.items():
                if answer and answer.kind == old:
                    step.changes[id_] = answer._replace(kind=new)
        self._replay()

    def put(self, id_: int, step: Step, redo: dict[str, list[int]]) -> None:
        """Add a step, or replace one that was undone or redone."""
        known = id_ in self.steps
        self.steps[id_], self.redo = step, redo
        if known:
            self._replay()
        else:
            self._apply(step.author, step.changes)

    def _replay(self) -> None:
        self.answers: dict[int, Answer] = {}
        self.set_aside: set[int] = set()
        self.numbers: dict[int, int] = {}  # By window id: 1 for the first to be labelled, and on.
        self.authors: set[str] = set()  # Of the steps in force.
        self.length = 0
        self.revision += 1
        for step in self.steps.values():
            if not step.undone:
                self._apply(step.author, step.changes)

    def _apply(self, author: str, changes: Changes) -> None:
        self.revision += 1
        self.length += 1
        self.authors.add(author)
        for id_, answer in changes.items():
            self.numbers.setdefault(id_, len(self.numbers) + 1)
            if answer is None:
                self.answers.pop(id_, None)
                self.set_aside.add(id_)
            else:
                self.answers[id_] = answer
                self.set_aside.discard(id_)
