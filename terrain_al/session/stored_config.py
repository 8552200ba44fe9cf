"""The one rule for settings: those in the session file hold, unless the user sets another."""

import logging

from terrain_al.errors import InputError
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
