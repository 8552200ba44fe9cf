"""From the learner's options to a Config."""

from argparse import Namespace

from terrain_al.session.config import Config


def given_config(args: Namespace) -> Config | None:
    """Return the settings that the options ask for, if any."""
    options = {name: getattr(args, name) for name in Config.declared()}
    return Config.given(args.preset, {n: v for n, v in options.items() if v is not None})
