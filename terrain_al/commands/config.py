"""From options to the objects that they describe."""

import dataclasses
from argparse import Namespace

from terrain_al.errors import InputError
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.robot import Robot
from terrain_al.session.config import Config


def given_config(args: Namespace) -> Config | None:
    """Return the settings that the options ask for, if any."""
    options = {name: getattr(args, name) for name in Config.declared()}
    return Config.given(args.preset, {n: v for n, v in options.items() if v is not None})


def given_mount(args: Namespace) -> Mount | None:
    """Return the mount that the options give, if any."""
    mount = Mount(*(getattr(args, part.name) for part in dataclasses.fields(Mount)))
    if not mount.height and mount != Mount(0.0):
        raise InputError('the mount lacks --height: give the metres from the ground to the lens')
    return mount if mount.height else None


def given_robot(args: Namespace) -> Robot:
    """Return the robot that the options describe."""
    return Robot(**{name: getattr(args, f'robot_{name}') for name in Robot.declared()})
