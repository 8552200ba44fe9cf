import os
import signal
from pathlib import Path

import pytest

from terrain_al.threads import use_one_thread

use_one_thread()
# A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope='session')
def data():
    """The folder of real scenes and bags."""
    folder = os.environ.get('TERRAIN_AL_DATA')
    if not folder:
        pytest.skip('set TERRAIN_AL_DATA to a folder of labelled scenes (see docs/results.md)')
    return Path(folder)
