import subprocess
import sys

import cv2
import numpy as np
import pytest
from support.logs import record_bag, write_folder, write_lagr

from terrain_al.logs.log import LogFrame

# Reads the log with more and more room, and prints what is said each time until it succeeds.
STARVED = """
import resource, sys
import cv2, psutil
from terrain_al.errors import TerrainError
from terrain_al.logs.reader import open_log

cv2.setNumThreads(0)
log = open_log(sys.argv[1])
for megabytes in range(2, 400, 3):
    limit = psutil.Process().memory_info().vms + megabytes * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
    try:
        print(len(list(log)))
        break
    except TerrainError as error:
        print(error)
"""


@pytest.mark.parametrize('kind', ['folder', 'progressive', 'lagr', 'ros1', 'mcap', 'sqlite3'])
def test_running_out_of_memory_is_never_called_damage(tmp_path, kind):
    frame = LogFrame(np.full((2000, 2000, 3), 90, np.uint8), np.ones((2000, 2000), np.uint8), 'a')
    path = tmp_path / 'log'
    if kind == 'progressive':
        path = path.with_suffix('.jpg')
        cv2.imwrite(str(path), frame.bgr, [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])
    elif kind in ('folder', 'lagr'):
        (write_lagr if kind == 'lagr' else write_folder)(path, [frame])
    else:
        path = record_bag(path, kind, {'/camera': [frame.bgr]})
    result = subprocess.run([sys.executable, '-c', STARVED, path], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    *refusals, last = result.stdout.splitlines()
    assert last == '1' and refusals
    assert [line for line in refusals if not line.startswith('ran out of memory while')] == []
