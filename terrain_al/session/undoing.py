"""Taking a step back or forward again, and saying what came of it."""

import dataclasses

from terrain_al.classes import NAMES
from terrain_al.errors import InputError
from terrain_al.session.agenda import Agenda
from terrain_al.store.records import Changes, Source
from terrain_al.store.store import Store

OVERRIDDEN = 'no label changed, as someone else has changed that one since'
_ASKED = Source.QUESTION, Source.CHECK


@dataclasses.dataclass(frozen=True)
class Reversal:
    """What an undo or a redo did."""

    ids: list[int]  # The labels that it changed, removed or brought back.
    text: str


def reverse(store: Store, agenda: Agenda, author: str, *, redo: bool, recall: bool) -> Reversal:
    """Undo or redo an author's step. With `recall`, even an old question is asked again."""
    history, verb = store.history, 'redo' if redo else 'undo'
    step = history.to_redo(author) if redo else history.to_undo(author)
    if step is None:
        raise InputError(f'there is nothing {"of yours " if author else ""}to {verb}')
    changes, before = history.steps[step].changes, dict(store.answers)
    store.reverse(step, author)
    changes = {
        id_: new for id_, new in changes.items() if before.get(id_) != store.answers.get(id_)
    }
    unanswered = [id_ for id_ in changes if store.is_open(id_)]
    if recall:
        agenda.recall(id_ for id_ in unanswered if before[id_].source in _ASKED)
    agenda.reopen(unanswered)
    agenda.close(id_ for id_ in changes if not store.is_open(id_))
    return Reversal(list(changes), _words(changes, redo))


def _words(changes: Changes, redo: bool) -> str:
    if not changes:
        return OVERRIDDEN
    (id_, answer), *more = changes.items()
    what = f'{len(changes)} labels' if more else f'label {id_}'
    if answer is None:
        return f'set {what} aside again' if redo else f'restored {what}'
    what = what if more else f'{answer.kind or NAMES[answer.value]} for {id_}'
    return f'{"brought" if redo else "took"} back {what}'
