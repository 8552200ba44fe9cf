"""What a session file keeps besides its labels: its settings, its freeze and the robot's set-up."""

import contextlib
import dataclasses
import logging
from typing import Any

from terrain_al.errors import InputError, StoreError
from terrain_al.kinds import parse_kinds
from terrain_al.session.config import Config
from terrain_al.session.learner import Learner
from terrain_al.session.recipes import RECIPES, Recipe
from terrain_al.session.stored_config import config_in_force, follow_kinds
from terrain_al.store.store import Store

OUTDATED = 'this release gives another model than the frozen one: check the mask, and freeze again'

Rigs = dict[str, dict[str, Any]]  # By camera: parts of its mount, and its `body`.


class Keeper:
    """Holds the settings in force and the learner that follows them. Frozen, it writes nothing."""

    def __init__(
        self, store: Store, given: Config | None, recipe: Recipe | None, *, read_only: bool
    ) -> None:
        self._store, self._read_only = store, read_only
        self.config = config_in_force(store, given, read_only=read_only)
        self.kinds = parse_kinds(self.config.kinds)
        follow_kinds(store, self.kinds)
        self.recipe = recipe or RECIPES[self.config.recipe]
        self.learner = Learner(self.recipe, self.config, store)
        self.outdated = self.frozen and store.meta.get('model') != self.learner.fingerprint()
        if self.outdated:
            logging.getLogger(__name__).warning('%s: %s', store.database.path, OUTDATED)
        if self.writes:
            store.unsaved_meta['config'] = self.config.stored()
            with contextlib.suppress(StoreError):  # It can still segment.
                store.set_meta()
                store.drop_old_questions()

    @property
    def frozen(self) -> bool:
        """Whether the model is pinned."""
        return bool(self._store.meta.get('frozen'))

    @property
    def writes(self) -> bool:
        """Whether the file may change."""
        return not (self._read_only or self.frozen)

    @property
    def rigs(self) -> Rigs:
        """What has been set up for each camera. The only camera has the name ''."""
        rigs = self._store.meta.get('rigs', {})
        return rigs | {'': rigs.get('', {}) | {'body': self.config.body}}

    def freeze(self, frozen: bool) -> None:
        """Pin the model across restarts, or release it."""
        if not frozen:
            self._store.set_meta(frozen=False, config=self.config.stored())
        elif not self.learner.training.model.ready:
            raise InputError('there is no model to freeze: teach both ground and an obstacle first')
        elif self.outdated or not self.frozen:
            self._store.set_meta(frozen=True, model=self.learner.fingerprint())
            self.learner.save_examples()
        self.outdated = False

    def set_body(self, body: str) -> None:
        """Change the outline of the robot's body, and store it."""
        config_in_force(self._store, Config(body=body), read_only=self._read_only)
        config = dataclasses.replace(self.config, body=body)
        if self.writes:
            self._store.set_meta(config=config.stored())
        self.config = config
        self.learner.configure(config)

    def set_rig(self, camera: str, parts: dict[str, Any]) -> None:
        """Store some parts of a camera's set-up, and forget those that are None."""
        rigs = self._store.meta.get('rigs', {})
        rig = {name: v for name, v in (rigs.get(camera, {}) | parts).items() if v is not None}
        self._store.set_meta(rigs=rigs | {camera: rig})
