"""From the learner's options to a Config, and to a Session that uses it."""

import dataclasses
from argparse import Namespace
from typing import Any

from terrain_al.errors import InputError
from terrain_al.session.config import PRESETS, Config
from terrain_al.session.session import Session


def config_from(args: Namespace, stored: Config | None = None) -> Config:
    """Return the stored or default settings, changed by the preset and then by the options."""
    settings = dataclasses.asdict(stored or Config())
    if args.preset:
        preset = Config.from_preset(args.preset)
        settings |= {name: getattr(preset, name) for names in PRESETS.values() for name in names}
    return Config(**settings | _given(args))


def open_session(args: Namespace, *, read_only: bool) -> Session:
    """Open `--session` with its own settings, except those that were given."""
    if not (args.preset or _given(args)):
        return Session(args.session, read_only=read_only)
    stored = None
    if args.session.is_file() and args.session.stat().st_size:
        with Session(args.session, read_only=True) as session:
            stored = session.config
            if session.frozen and not read_only and config_from(args, stored) != stored:
                raise InputError(f'{args.session} is frozen: unfreeze it to change its settings')
    return Session(args.session, config_from(args, stored), read_only=read_only)


def _given(args: Namespace) -> dict[str, Any]:
    options = vars(args)
    return {name: options[name] for name in Config.declared() if options[name] is not None}
