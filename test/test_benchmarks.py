"""`make benchmarks` runs what the manual quotes, so the two must not drift apart."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCRIPTS = {path.stem for path in ROOT.glob('benchmarks/*.py') if '__main__' in path.read_text()}


def run(*names):
    without_data = {name: v for name, v in os.environ.items() if name != 'TERRAIN_AL_DATA'}
    words = [sys.executable, '-m', 'benchmarks', *names]
    return subprocess.run(words, cwd=ROOT, env=without_data, capture_output=True, text=True)


def test_a_misspelt_name_is_refused_with_every_benchmark_but_the_tuner():
    done = run('mask')
    assert done.returncode == 2 and 'no benchmark mask' in done.stderr
    offered = done.stderr.strip().partition('name some of ')[2].split(', ')
    assert set(offered) == SCRIPTS - {'__main__', 'tune'}


def test_one_that_lacks_its_data_says_so_and_is_no_failure():
    done = run('stress')
    assert done.returncode == 0, done.stderr
    assert 'TERRAIN_AL_DATA' in done.stdout and '| skipped' in done.stdout
