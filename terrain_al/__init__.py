"""Teach a ground robot its terrain from a few answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from terrain_al.errors import InputError, StoreError, TerrainError
    from terrain_al.frame import Frame
    from terrain_al.geometry.lens import Lens
    from terrain_al.geometry.mount import Mount
    from terrain_al.geometry.pose import Pose
    from terrain_al.geometry.robot import Robot
    from terrain_al.learning.designs import NPDOD
    from terrain_al.learning.lsbfe import BFE, LSBFE
    from terrain_al.session.config import Config
    from terrain_al.session.session import Session
    from terrain_al.shaping import Shaper

__all__ = [
    'BFE',
    'LSBFE',
    'NPDOD',
    'Config',
    'Frame',
    'InputError',
    'Lens',
    'Mount',
    'Pose',
    'Robot',
    'Session',
    'Shaper',
    'StoreError',
    'TerrainError',
]
__version__ = '0.2.0'

# Imported on first use, so that the command line starts without NumPy.
_MODULES = {
    'BFE': 'learning.lsbfe',
    'LSBFE': 'learning.lsbfe',
    'NPDOD': 'learning.designs',
    'Config': 'session.config',
    'Frame': 'frame',
    'InputError': 'errors',
    'Lens': 'geometry.lens',
    'Mount': 'geometry.mount',
    'Pose': 'geometry.pose',
    'Robot': 'geometry.robot',
    'Session': 'session.session',
    'Shaper': 'shaping',
    'StoreError': 'errors',
    'TerrainError': 'errors',
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(import_module(f'{__name__}.{_MODULES[name]}'), name)
