import json

from support.logs import write_folder

from terrain_al.logs.world import WorldLog


def test_it_prints_the_table_and_writes_its_files_once(run, tmp_path):
    log = write_folder(tmp_path / 'meadow', WorldLog(frames=12, size=(160, 120)))
    words = 'evaluate', log, '--seeds', 1, '--preset', 'paper', '--out', tmp_path / 'out'
    assert 'meadow' in run(*words)
    [results] = (tmp_path / 'out').glob('*.json')
    assert 'meadow' in json.dumps(json.loads(results.read_text()))
    assert list((tmp_path / 'out').glob('*.png'))
    assert 'not an empty folder' in run(*words, status=1)
