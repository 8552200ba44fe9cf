"""What the page can ask of the session. Each command says what the operator saw when giving it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from aiohttp import web

from terrain_al.console import setup
from terrain_al.console.live import Live, own_optics
from terrain_al.errors import InputError
from terrain_al.frame import Frame

if TYPE_CHECKING:
    from terrain_al.session.session import Session

MAX_BOXES = 16  # More than any stroke makes.

# `text` has words for the operator. If labels changed, `id` is the first of them, `label` its
# number and answer if it still has one, and `boxes` their windows in fractions of its picture.
Outcome = dict[str, Any]
Command = Callable[['Session'], Outcome]  # Runs in the worker's thread.


def parse_command(body: dict[str, Any], live: Live, words: Sequence[str]) -> Command:
    """Return the command that a request's JSON body stands for. `words` are the answers."""
    author = body.get('author', '')
    match body:
        case {'do': 'answer', 'id': id, 'was': was, 'answer': answer} if (
            _is_id(id) and was in (None, *words) and answer in words
        ):
            return lambda session: _answer(session, id, was, answer, author)
        case {'do': 'delete', 'id': id, 'was': was} if _is_id(id) and was in words:
            return lambda session: _delete(session, id, was, author)
        case {'do': 'teach', 'frame': frame, 'points': [*points], 'answer': answer} if (
            _is_id(frame) and points and all(map(_is_point, points)) and answer in words
        ):
            held = live.frame(frame)
            size = np.array(held.bgr.shape[1::-1])
            pixels = np.minimum(points * size, size - 1)
            return lambda session: _teach(session, held, pixels, answer, author)
        case {'do': 'body', 'frame': frame, 'points': [*points]} if (
            _is_id(frame) and points and all(map(_is_point, points))
        ):
            held = live.frame(frame)
            return lambda session: {
                'text': setup.add_outline(session, held, np.array(points, float))
            }
        case {'do': 'mount', 'frame': frame, 'feet': [_, _] as feet} if _is_id(frame) and all(
            map(_is_foot, feet)
        ):
            held = live.frame(frame)
            optics = live.optics.get(held.origin.camera, own_optics)
            return lambda session: {'text': setup.find_mount(session, held, optics, np.array(feet))}
        case {'do': 'forget', 'camera': str(camera), 'what': 'body' | 'mount' as what} if (
            camera in live.newest
        ):
            return lambda session: {'text': setup.forget(session, camera, what)}
        case {'do': 'check'}:
            return _check
        case {'do': 'undo' | 'redo' as verb}:
            return lambda session: _reverse(session, verb == 'redo', author)
        case {'do': 'drop own'}:
            return lambda session: {
                'text': f"dropped the robot's {session.drop_own_labels()} labels"
            }
        case {'do': 'freeze', 'frozen': bool(frozen)}:
            return lambda session: _freeze(session, frozen)
    raise web.HTTPBadRequest(text='that is not a command of this console: reload the page')


def _is_id(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**31


def _is_point(value: Any) -> bool:
    pair = isinstance(value, list) and len(value) == 2
    return pair and all(type(part) in (int, float) and 0 <= part <= 1 for part in value)


def _is_foot(value: Any) -> bool:
    """Tell whether it is a point and its distance in metres."""
    if not (isinstance(value, list) and len(value) == 3 and _is_point(value[:2])):
        return False
    return type(value[2]) in (int, float) and 0 < value[2] <= 100


def _check(session: 'Session') -> Outcome:
    session.check()
    return {'text': 'the next questions are drawn at random, to score the mask'}


def _answer(session: 'Session', id: int, was: str | None, answer: str, author: str) -> Outcome:
    _expect(session, id, was, answer)
    session.answer(id, answer, author=author)
    return {'text': f'saved {_named(session, [id])} as {answer}'}


def _delete(session: 'Session', id: int, was: str, author: str) -> Outcome:
    _expect(session, id, was)
    session.delete(id, author=author)
    return {'text': f'deleted {_named(session, [id])}'}


def _teach(
    session: 'Session', frame: Frame, pixels: np.ndarray, answer: str, author: str
) -> Outcome:
    ids = session.teach_stroke(frame, pixels, answer, author=author)
    return _shown(session, ids, f'saved {_named(session, ids)} as {answer}')


def _reverse(session: 'Session', redo: bool, author: str) -> Outcome:
    reversal = session.reverse(author=author, redo=redo)
    if not (ids := reversal.ids):
        return {'text': reversal.text}
    if answer := session.answer_of(ids[0]):
        now = f'{_named(session, ids)} {"are" if ids[1:] else "is"} {answer} again'
    elif any(query.id == ids[0] for query in session.queries(ask=False)):
        now = 'answer this one again'
    else:
        now = f'removed {_named(session, ids)}'
    return _shown(session, ids, f'{"redone" if redo else "undone"}: {now}')


def _freeze(session: 'Session', frozen: bool) -> Outcome:
    session.freeze(frozen)
    return {'text': 'the model is frozen' if frozen else 'learning again'}


def _shown(session: 'Session', ids: list[int], text: str) -> Outcome:
    """Return the outcome of a change to some labels of one picture."""
    pictures = [session.picture(id) for id in ids[:MAX_BOXES]]
    size = pictures[0].bgr.shape[1::-1] * 2
    boxes = [np.divide((p.x, p.y, p.width, p.height), size).round(4).tolist() for p in pictures]
    answer = session.answer_of(ids[0])
    label = answer and {'number': session.number_of(ids[0]), 'answer': answer}
    return {'text': text, 'id': ids[0], 'label': label, 'boxes': boxes}


def _named(session: 'Session', ids: list[int]) -> str:
    """Name labels as the page does: by number, never by id."""
    if ids[1:]:
        return f'{len(ids)} labels'
    number = session.number_of(ids[0])
    return f'label {number}' if number else 'that label'


def _expect(session: 'Session', id: int, *expected: str | None) -> None:
    """Refuse to overwrite what a second tab or the topic has said since the operator looked."""
    now = session.answer_of(id)
    if now not in expected:
        change = f'answered {now}' if now else 'removed'
        raise InputError(f'{_named(session, [id])} was {change} elsewhere, so nothing was changed')
