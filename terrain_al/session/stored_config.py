"""The one rule for settings: those in the session file hold, unless the user sets another."""

import logging

from terrain_al.errors import InputError
from terrain_al.kinds import Kinds
from terrain_al.session.config import MODEL_SETTINGS, Config
from terrain_al.store.database import damaged
from terrain_al.store.store import Store

_log = logging.getLogger(__name__)


def config_in_force(store: Store, given: Config | None, *, read_only: bool) -> Config:
    """Return the settings to run with, and log each that differs from the file's."""
    path, frozen = store.database.path, store.meta.get('frozen')
    try:
        stored = Config(**store.meta.get('config', {}))
    except (InputError, TypeError) as error:
        raise damaged(path, error) from error
    config = given.over(stored) if given else stored
    changed = [n for n in Config.declared() if config.comparable(n) != stored.comparable(n)]
    for name in changed:
        if frozen and name in MODEL_SETTINGS:
            raise InputError(
                f'{path} is frozen, and another {name} would change its model: '
                f'keep {getattr(stored, name)!r}, or unfreeze it first'
            )
    for name in changed if 'config' in store.meta else ():
        how_long = ' for this run' if frozen or read_only else ''
        old, new = getattr(stored, name), getattr(config, name)
        _log.warning('%s: %s is changed from %r to %r%s', path, name, old, new, how_long)
    return config


def follow_kinds(store: Store, kinds: Kinds) -> None:
    """Carry out the renames that the kinds ask for, and warn of labels that have lost theirs."""
    path, named = store.database.path, store.history.kinds()
    renames = [(old, new) for old, new in kinds.renames if old in named]
    for old, new in renames:
        if new in named:
            raise InputError(f'both {old} and {new} have labels: rename {old} to a new name')
    for old, new in () if store.meta.get('frozen') else renames:
        store.rename_kind(old, new)
    for kind in sorted({answer.kind for answer in store.answers.values()} - {'', *kinds.names}):
        _log.warning(
            '%s: the labels of %s count as plain ground until kinds lists it again; '
            'to rename it, write %s:NAME=COST',
            *(path, kind, kind),
        )
