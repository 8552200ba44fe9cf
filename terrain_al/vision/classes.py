"""The values in a mask, and the words for them."""

from terrain_al.errors import InputError

UNKNOWN, GROUND, OBSTACLE = 0, 1, 2
SKY = 3  # Only in a log's true masks; an operator calls it an obstacle.

NAMES = ('unknown', 'ground', 'obstacle')  # Indexed by mask value.
_VALUES = {name: value for value, name in enumerate(NAMES)} | {'groundplane': GROUND}


def parse_answer(text: str) -> int:
    """Return the mask value of an answer as a person types it."""
    value = _VALUES.get(text.strip().lower()) if isinstance(text, str) else None
    if value is None:
        raise InputError(f'{text!r:.40} is not an answer: say ground, obstacle or unknown')
    return value
