"""Every selector by name, and the two that are no designs."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from terrain_al.learning.base import Candidates, Selector
from terrain_al.learning.checks import as_generator, check_choice
from terrain_al.learning.designs import NPDOD, TED, LapRDD, OptimalDesign
from terrain_al.learning.names import SELECTORS
from terrain_al.settings import refuse_unknown

LANDMARKS = 128  # Chosen by name, a kernel design takes the low-rank form, so any pool will do.


@dataclasses.dataclass(eq=False)
class Random(Selector):
    """Rows drawn at random. random_state: a seed or generator."""

    random_state: Any = 0

    def _pick(self, pool: Candidates, k: int) -> np.ndarray:
        rng = as_generator(self.random_state)
        return rng.permutation(np.flatnonzero(pool.allowed))[:k]


class Margin(Random):
    """SVM-active (Tong and Koller, 2002): the rows nearest the boundary; random without one."""

    def _pick(self, pool: Candidates, k: int) -> np.ndarray:
        if pool.decision is None:
            return super()._pick(pool, k)
        distance = np.where(pool.allowed, np.abs(pool.decision), np.inf)
        return np.argsort(distance, kind='stable')[:k]


_MAKERS: dict[str, Callable[[], Selector]] = {
    'random': Random,
    'margin': Margin,
    'ted': TED,
    'laprdd': LapRDD,
    **{f'{c.lower()}od': partial(OptimalDesign, criterion=c) for c in 'ADE'},
    **{f'np{c.lower()}od': partial(NPDOD, criterion=c) for c in 'DAEGI'},
}


def make_selector(name: str, **params: Any) -> Selector:
    """Return the selector of that name, with those of NPDOD's parameters that it has."""
    check_choice('selector', name, SELECTORS)
    refuse_unknown(params, NPDOD().get_params())
    selector = _MAKERS[name]()
    params = {'n_components': LANDMARKS} | params
    return selector.set_params(
        **{key: params[key] for key in selector.get_params().keys() & params}
    )


def select(name: str, X: Any, k: int, **options: Any) -> np.ndarray:
    """Return the indices that the named selector picks.

    `options` are the arguments of `Selector.select` and the parameters for `make_selector`.
    """
    names = 'labelled', 'decision', 'weights', 'labelled_weights'
    arguments = {key: options.pop(key, None) for key in names}
    return make_selector(name, **options).select(X, k, **arguments)
