import os
import signal
import subprocess
import sys

import pytest
from support.logs import small_frames, write_folder

from terrain_al import Config
from terrain_al.cli import main

COMMANDS = ['demo', 'teach', 'segment', 'export', 'convert', 'nav2', 'evaluate', 'reproduce']


def python(script, *words, **options):
    command = [sys.executable, '-c', f'import sys; from terrain_al.cli import main; {script}']
    return subprocess.run([*command, *words], capture_output=True, text=True, **options)


@pytest.mark.parametrize('command', COMMANDS)
def test_each_command_has_help(command, capsys):
    assert main([command, '--help']) == 0
    assert capsys.readouterr().out.startswith(f'usage: terrain-al {command}')


def test_help_imports_no_heavy_library():
    heavy = {'numpy', 'cv2', 'tqdm', 'aiohttp', 'rclpy'}
    result = python(f'main(["--help"]); sys.exit(sorted({heavy} & set(sys.modules)) or 0)')
    assert (result.returncode, result.stderr) == (0, '')


def test_every_learner_setting_is_an_option(capsys):
    main(['teach', '--help'])
    shown = capsys.readouterr().out
    assert all(f'--{name.replace("_", "-")} ' in shown for name in Config.declared())


@pytest.mark.parametrize(
    ('words', 'status', 'cause'),
    [
        ([], 2, 'COMMAND'),
        (['evaluate', 'log', '--pool-size', '5'], 2, '--pool-size: it must be from'),
        (['evaluate', 'log', '--seeds', 'many'], 2, '--seeds: it must be a whole number'),
        (['evaluate', 'log', '--lambda1', 'nan'], 2, '--lambda1: it must be from'),
        (['evaluate', 'log', '--selektor', 'random'], 2, '--selektor'),
        (['reproduce', '--out', 'x', '--seed', '3'], 2, '--seed'),
        (['export', '--session', 's.db', '--out', ''], 2, '--out: the path is empty'),
        (['teach', 'absent', '--session', 's.db'], 1, 'absent does not exist'),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(words, status, cause, capsys):
    assert main(words) == status
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_no_thread_pool_is_started(tmp_path):
    log = write_folder(tmp_path / 'log', small_frames())
    script = (
        'main(sys.argv[1:]); import cv2, threadpoolctl; '
        'print({cv2.getNumThreads(), *(p["num_threads"] for p in threadpoolctl.threadpool_info())})'
    )
    env = {name: value for name, value in os.environ.items() if 'THREADS' not in name}
    result = python(script, 'teach', log, '--oracle', '--session', tmp_path / 's.db', env=env)
    assert result.stdout.endswith('{1}\n')


@pytest.mark.parametrize('how', [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_ends_quietly_and_leaves_nothing(tmp_path, how):
    pytest.importorskip('rosbags')
    log = write_folder(tmp_path / 'log', small_frames())
    os.mkfifo(log / 'images/slow.png')
    command = [sys.executable, '-m', 'terrain_al', 'convert', log, tmp_path / 'bag']
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE) as process,
        (log / 'images/slow.png').open('wb'),  # Returns once the command waits for this frame.
    ):
        process.send_signal(how)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b'', 130)
    assert not (tmp_path / 'bag').exists()
