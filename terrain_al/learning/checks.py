"""Checks of the arrays and parameters that callers hand to the methods."""

import math
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.settings import Setting


def as_finite(name: str, values: Any) -> np.ndarray:
    """Return `values` as finite floats: float32 if they are that, otherwise float64."""
    try:
        array = np.asarray(values)
        if array.dtype != np.float32:
            array = array.astype(np.float64, casting='same_kind', copy=False)
    except (TypeError, ValueError):
        raise InputError(f'{name} must be a dense array of real numbers') from None
    array = np.atleast_1d(array)
    largest = float(np.finfo(array.dtype).max) ** (1 / 3)  # Leaves room for sums of squares.
    fine = np.abs(array) <= largest
    if not fine.all():
        first = tuple(np.argwhere(~fine)[0])
        if np.isfinite(array[first]):
            raise InputError(f'{name} has values beyond {largest:.0e}: scale it down')
        what = 'NaN' if np.isnan(array[first]) else 'infinity'
        raise InputError(f'{name} contains {what} in row {first[0]}: drop or fill in such rows')
    return array


def as_rows(name: str, values: Any) -> np.ndarray:
    """Return `values` as a finite float array of shape (n_samples, n_features)."""
    rows = as_finite(name, values)
    if rows.ndim != 2 or not rows.shape[1]:
        raise InputError(f'{name} must have the shape (n_samples, n_features), not {rows.shape}')
    return rows


def check_count(name: str, value: Any, least: int = 1) -> None:
    """Refuse all but a whole number from `least` up."""
    if Setting(0, '').checked(name, value) < least:
        raise InputError(f'{name} must be at least {least}, not {value!r}')


def check_weight(name: str, value: Any, *, zero: bool = False) -> None:
    """Refuse all but a finite number above 0, or from 0 up if `zero`."""
    if not (0 < Setting(0.0, '').checked(name, value) < math.inf or (zero and value == 0)):
        bound = 'at least' if zero else 'above'
        raise InputError(f'{name} must be finite and {bound} 0, not {value!r}')


def as_generator(random_state: Any) -> np.random.Generator:
    """Return a generator from a seed, None, a Generator or scikit-learn's usual RandomState."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(
            f'random_state must be a seed from 0 up or a generator, not {random_state!r}'
        ) from None


def check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    """Refuse all but one of `choices`."""
    Setting('', '', choices=choices).checked(name, value)
