"""The one table of classes: their values in a mask, their words and their colours."""

from collections.abc import Sequence
from typing import NamedTuple

from terrain_al.errors import InputError

UNKNOWN, GROUND, OBSTACLE, SKY = range(4)


class MaskClass(NamedTuple):
    """One value of a mask."""

    value: int
    name: str
    answer: int  # What an operator calls it. Sky is found only in a log's true masks.
    colour: tuple[int, int, int] = (0, 0, 0)  # BGR.
    aliases: tuple[str, ...] = ()


# Blue against orange stays distinct under every common kind of colour blindness.
CLASSES = (
    MaskClass(UNKNOWN, 'unknown', UNKNOWN, (90, 90, 90)),
    MaskClass(GROUND, 'ground', GROUND, (255, 140, 0), ('groundplane',)),
    MaskClass(OBSTACLE, 'obstacle', OBSTACLE, (0, 130, 255)),
    MaskClass(SKY, 'sky', OBSTACLE),
)
_ANSWERS = [each for each in CLASSES if each.answer == each.value]
NAMES = tuple(each.name for each in _ANSWERS)  # Indexed by value.
DECIDED = tuple(each.value for each in _ANSWERS if each.value != UNKNOWN)  # What is trained on.
ANSWERS = tuple(NAMES[value] for value in (*DECIDED, UNKNOWN))  # In the order they are offered.
MASK_LEGEND = ', '.join(f'{each.value} {each.name}' for each in _ANSWERS)
TRUTH_LEGEND = ', '.join(f'{each.value} {each.name}' for each in CLASSES)

_VALUES = {word: each.value for each in _ANSWERS for word in (each.name, *each.aliases)}


def choice_of(words: Sequence[str]) -> str:
    """Return words as 'this, that or the other'."""
    return f'{", ".join(words[:-1])} or {words[-1]}'


def parse_answer(text: str, offered: Sequence[str] = ANSWERS) -> int:
    """Return the mask value of an answer as a person types it."""
    value = _VALUES.get(text.strip().lower()) if isinstance(text, str) else None
    if value is None:
        raise InputError(f'{text!r:.40} is not an answer: say {choice_of(offered)}')
    return value
