"""What the page can ask of the session. Each command says what the operator saw when giving it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aiohttp import web

from terrain_al.classes import NAMES
from terrain_al.console.live import Live
from terrain_al.errors import InputError

if TYPE_CHECKING:
    from terrain_al.session.session import Session

Command = Callable[['Session'], str]  # Runs in the worker's thread; returns words for the operator.


def parse_command(body: dict[str, Any], live: Live) -> Command:
    """Return the command that a request's JSON body stands for."""
    match body:
        case {'do': 'answer', 'id': id, 'was': was, 'answer': answer} if (
            _is_id(id) and was in (None, *NAMES) and answer in NAMES
        ):
            return lambda session: _answer(session, id, was, answer)
        case {'do': 'delete', 'id': id, 'was': was} if _is_id(id) and was in NAMES:
            return lambda session: _delete(session, id, was)
        case {'do': 'teach', 'frame': frame, 'x': x, 'y': y, 'answer': answer} if (
            _is_id(frame) and _is_fraction(x) and _is_fraction(y) and answer in NAMES
        ):
            bgr = live.frame(frame)
            height, width = bgr.shape[:2]
            pixel = min(int(x * width), width - 1), min(int(y * height), height - 1)
            return lambda session: f'saved label {session.teach(bgr, *pixel, answer)} as {answer}'
        case {'do': 'undo'}:
            return lambda session: f'undo: {session.undo()}'
        case {'do': 'freeze', 'frozen': bool(frozen)}:
            return lambda session: _freeze(session, frozen)
    raise web.HTTPBadRequest(text='that is not a command of this console: reload the page')


def _is_id(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**31


def _is_fraction(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _answer(session: 'Session', id: int, was: str | None, answer: str) -> str:
    _expect(session, id, was, answer)
    session.answer(id, answer)
    return f'saved label {id} as {answer}'


def _delete(session: 'Session', id: int, was: str) -> str:
    _expect(session, id, was)
    session.delete(id)
    return f'deleted label {id}'


def _freeze(session: 'Session', frozen: bool) -> str:
    session.freeze(frozen)
    return 'the model is frozen' if frozen else 'learning again'


def _expect(session: 'Session', id: int, *expected: str | None) -> None:
    """Refuse to overwrite what a second tab or the topic has said since the operator looked."""
    now = session.answer_of(id)
    if now not in expected:
        change = f'answered {now}' if now else 'removed'
        raise InputError(f'label {id} was {change} elsewhere, so nothing was changed')
