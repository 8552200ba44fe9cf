"""Run each benchmark command that the manual quotes, one after another, so that none competes."""

import argparse
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import SKIPPED, report

ROOT = Path(__file__).parent.parent


def quoted() -> list[str]:
    """Return the manual's commands, from the benchmark's name on."""
    manual = ''.join(page.read_text(encoding='utf-8') for page in ROOT.glob('docs/*.md'))
    return sorted(set(re.findall(r'`python -m benchmarks\.([^`]+)`', manual)))


def run(command: str) -> tuple[str, str]:
    """Return how a command ended, and the minutes that it took."""
    print(f'## python -m benchmarks.{command}\n', flush=True)
    start, words = time.monotonic(), shlex.split(f'benchmarks.{command}')
    status = subprocess.run([sys.executable, '-m', *words], cwd=ROOT).returncode
    outcome = {0: 'ran', SKIPPED: 'skipped'}.get(status, 'FAILED')
    return outcome, f'{(time.monotonic() - start) / 60:.1f}'


def main() -> int:
    named = [(command.split()[0], command) for command in quoted()]
    parser = argparse.ArgumentParser(prog='python -m benchmarks', description=__doc__)
    parser.add_argument('names', nargs='*', help='run only these benchmarks')
    known, wanted = dict(named), parser.parse_args().names
    if unknown := [name for name in wanted if name not in known]:
        parser.error(f'there is no benchmark {unknown[0]}: name some of {", ".join(known)}')
    rows = [(name, *run(command)) for name, command in named if name in (wanted or known)]
    report([('Benchmark', 'Outcome', 'Minutes'), *rows])
    return int(any(outcome == 'FAILED' for _, outcome, _ in rows))


if __name__ == '__main__':
    sys.exit(main())
