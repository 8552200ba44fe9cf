"""Every selector by name, and the two that are no designs."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from terrain_al.learning.base import Picker, Selector
from terrain_al.learning.checks import as_generator, check_choice
from terrain_al.learning.designs import NPDOD, TED, LapRDD, OptimalDesign
from terrain_al.learning.names import SELECTORS
from terrain_al.settings import refuse_unknown

LANDMARKS = 128  # Chosen by name, a kernel design takes the low-rank form, so any pool will do.


@dataclasses.dataclass(frozen=True, eq=False)
class _InOrder(Picker):
    """Takes rows in a given order, or by their decision values where it may use them."""

    order: np.ndarray
    by_decision: bool

    def pick(
        self, k: int, *, allowed: np.ndarray, decision: np.ndarray | None, **_: np.ndarray
    ) -> np.ndarray:
        order = self.order
        if self.by_decision and decision is not None:
            order = np.argsort(np.abs(decision), kind='stable')
        return order[allowed[order]][:k]


@dataclasses.dataclass(eq=False)
class Random(Selector):
    """Rows drawn at random. random_state: a seed or generator."""

    random_state: Any = 0

    def prepare(self, X: np.ndarray, labelled: np.ndarray | None = None) -> Picker:
        order = as_generator(self.random_state).permutation(len(X))
        return _InOrder(order, by_decision=isinstance(self, Margin))


class Margin(Random):
    """SVM-active (Tong and Koller, 2002): the rows nearest the boundary; random without one."""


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
