import shutil

import pytest
from support.logs import write_folder

from terrain_al.cli import main
from terrain_al.logs.world import WorldLog


@pytest.fixture
def run(capsys):
    """Run a command. Return what it printed, which on failure must be one line on stderr."""

    def run(*words, status=0):
        capsys.readouterr()
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert code == status, err
        assert status == 0 or err.count('\n') == 1
        return err if status else out

    return run


@pytest.fixture(scope='session')
def world_folder(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp('world'), WorldLog(frames=12, size=(320, 240)))


@pytest.fixture(scope='session')
def taught_file(world_folder, tmp_path_factory):
    path = tmp_path_factory.mktemp('taught') / 'field.db'
    assert main(['teach', str(world_folder), f'--session={path}', '--oracle', '--labels=30']) == 0
    return path


@pytest.fixture
def log(world_folder, tmp_path):
    """A labelled folder of the rendered world, free to change."""
    return shutil.copytree(world_folder, tmp_path / 'le pré')


@pytest.fixture
def session(taught_file, tmp_path):
    """A session with 30 answers about `log`, free to change."""
    return shutil.copy(taught_file, tmp_path / 'field.db')
