import os
import subprocess
import sys

import pytest

from terrain_al import InputError
from terrain_al.commands.output import new_folder


def test_an_empty_folder_is_filled_in_place(tmp_path):
    inode = tmp_path.stat().st_ino
    with new_folder(tmp_path) as folder:
        (folder / 'mask.png').touch()
        assert not (tmp_path / 'mask.png').exists()
    assert (os.listdir(tmp_path), tmp_path.stat().st_ino) == (['mask.png'], inode)


@pytest.mark.parametrize(
    ('name', 'cause'), [('.', 'not an empty'), ('mine', 'not an empty'), ('mine/x', 'cannot write')]
)
def test_the_users_files_are_never_touched(tmp_path, name, cause):
    (tmp_path / 'mine').write_text('kept')
    with pytest.raises(InputError, match=cause), new_folder(tmp_path / name):
        pass
    assert (tmp_path / 'mine').read_text() == 'kept'


def test_ctrl_c_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / 'out') as folder:
        (folder / 'half.png').touch()
        raise KeyboardInterrupt
    assert os.listdir(tmp_path) == []


def test_a_killed_command_does_not_block_or_taint_the_retry(tmp_path):
    script = (
        'import os, sys, pathlib; from terrain_al.commands.output import new_folder\n'
        'with new_folder(pathlib.Path(sys.argv[1])) as f: (f / "half").touch(); os._exit(9)'
    )
    assert subprocess.run([sys.executable, '-c', script, tmp_path]).returncode == 9
    with new_folder(tmp_path) as folder:
        (folder / 'whole').touch()
    assert os.listdir(tmp_path) == ['whole']


def test_a_second_command_cannot_write_the_same_folder(tmp_path):
    with new_folder(tmp_path) as folder:
        (folder / 'first').touch()
        with pytest.raises(InputError, match='another command'), new_folder(tmp_path):
            pass
    assert os.listdir(tmp_path) == ['first']
