"""Kinds of ground: their names, their costs and their ids. This module does not import NumPy."""

import dataclasses
import functools
import re

from terrain_al.classes import ANSWERS, CLASSES, GROUND, NAMES, parse_answer
from terrain_al.errors import InputError
from terrain_al.settings import check_names, items_of

FIRST_KIND = len(NAMES)  # The id of the first kind. Those below are a mask's own values.
# BGR. None is near the orange of an obstacle, or the blue of plain ground.
KIND_COLOURS = (
    (255, 255, 120),
    (60, 220, 40),
    (200, 40, 150),
    (255, 255, 255),
    (110, 110, 0),
    (220, 150, 255),
    (120, 20, 20),
    (150, 255, 210),
)
_MOST_COST = 99
_RESERVED = [word for each in CLASSES for word in (each.name, *each.aliases)]
_ITEM = r'(?:(?P<old>[^:=]*?)\s*:\s*)?(?P<name>[^:=]*?)\s*=\s*(?P<cost>[^=]*)'


@dataclasses.dataclass(frozen=True)
class Kinds:
    """The kinds in the order of their ids. `renames` has pairs of an old name and its new one."""

    names: tuple[str, ...] = ()
    costs: tuple[int, ...] = ()
    renames: tuple[tuple[str, str], ...] = dataclasses.field(default=(), compare=False)

    def __bool__(self) -> bool:
        return bool(self.names)

    def __str__(self) -> str:
        return ', '.join(
            f'{name}={cost}' for name, cost in zip(self.names, self.costs, strict=True)
        )

    @property
    def words(self) -> tuple[str, ...]:
        """The name of each id."""
        return NAMES + self.names

    @property
    def answers(self) -> tuple[str, ...]:
        """All that an operator may say, in the order in which it is offered."""
        return self.names + ANSWERS

    def cost_of(self, word: str) -> int:
        """Return a kind's cost. Ground of no known kind has the highest."""
        return dict(zip(self.names, self.costs, strict=True)).get(word, max(self.costs, default=0))

    def parse(self, text: str) -> tuple[int, str]:
        """Return the mask value and the kind, or '', of an answer as a person types it."""
        word = text.strip().lower() if isinstance(text, str) else ''
        return (GROUND, word) if word in self.names else (parse_answer(text, self.answers), '')

    def word(self, value: int, kind: str) -> str:
        """Return the word for an answer. A kind that is no longer listed is plain ground."""
        return kind if kind in self.names else NAMES[value]


@functools.lru_cache(maxsize=16)
def parse_kinds(text: str) -> Kinds:
    """Return the kinds in text such as '[path=0, lawn=40]'. 'grass:lawn=40' renames grass."""
    names, costs, renames = [], [], []
    for item in items_of(text.lower()):
        if not (match := re.fullmatch(_ITEM, item)):
            raise InputError(f'kinds has {item!r:.60}: write NAME=COST, as in [path=0, lawn=40]')
        if not re.fullmatch('[0-9]{1,2}', match['cost']):
            raise InputError(
                f'kinds has {item!r:.60}: a cost is a whole number from 0 to {_MOST_COST}'
            )
        names.append(match['name'])
        costs.append(int(match['cost']))
        if match['old'] is not None:
            renames.append((match['old'], match['name']))
    check_names('kinds', names + [old for old, _ in renames], _RESERVED)
    if len(names) > len(KIND_COLOURS):
        raise InputError(f'kinds has {len(names)} names: give at most {len(KIND_COLOURS)}')
    return Kinds(tuple(names), tuple(costs), tuple(renames))
