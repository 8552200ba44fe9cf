"""What a check says of the mask, in figures and in words."""

import dataclasses

_TAIL = 0.05  # On each side of a 90% interval.


@dataclasses.dataclass(frozen=True)
class Rate:
    """How many windows of one class the mask got `wrong`, `of` how many."""

    wrong: int
    of: int

    @property
    def interval(self) -> tuple[float, float]:
        """The shares between which the true one lies, at least 9 times in 10 (Clopper-Pearson)."""
        from scipy.special import betaincinv  # It is slow to import.

        wrong, right = self.wrong, self.of - self.wrong
        low = betaincinv(wrong, right + 1, _TAIL) if wrong else 0
        high = betaincinv(wrong + 1, right, 1 - _TAIL) if right else 1
        return float(low), float(high)

    def __str__(self) -> str:
        low, high = self.interval
        return f'{self.wrong} of {self.of}, so {100 * low:.0f} to {100 * high:.0f}%'


@dataclasses.dataclass(frozen=True)
class Score:
    """The outcome of the last check, for the part of the frame that is near the robot."""

    missed: Rate  # Obstacles that were called ground.
    blocked: Rate  # Ground that was not called so.
    more_answers: int  # About how many are still likely to change the mask.

    def lines(self) -> list[str]:
        """Return three sentences for the operator."""
        more = self.more_answers
        return [
            f'Obstacles called ground: {self.missed if self.missed.of else "none came up"}.',
            f'Ground blocked: {self.blocked if self.blocked.of else "none came up"}.',
            f'About {more} more answers should help.' if more else 'More answers will add little.',
        ]
