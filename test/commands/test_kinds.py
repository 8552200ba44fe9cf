import cv2
import numpy as np
from support.garden import garden, recall, teach_garden

from terrain_al import Session
from terrain_al.simulation.textures import GARDEN_KINDS


def write_garden(folder):
    for name, part in ('images', 'bgr'), ('masks', 'truth'), ('kinds', 'kinds'):
        (folder / name).mkdir(parents=True)
        for frame in garden()[::3]:
            cv2.imwrite(str(folder / name / f'{frame.name}.png'), getattr(frame, part))
    return folder


def test_a_folder_of_kinds_teaches_and_segment_writes_one(run, tmp_path):
    log, path = write_garden(tmp_path / 'log'), tmp_path / 'garden.db'
    assert 'list one for each id' in run(
        'teach', log, '--session', path, '--masks', '--kinds', 'path=0', status=1
    )
    run('teach', log, '--session', path, '--masks', '--kinds', GARDEN_KINDS)
    run('segment', log, '--session', path, '--out', tmp_path / 'out')
    with Session(path) as session:
        assert min(recall(session)) > 0.9
        written = cv2.imread(str(tmp_path / 'out/kinds/0000.png'), cv2.IMREAD_UNCHANGED)
        assert np.array_equal(written, session.segment(garden()[0]).kinds)


def test_an_export_gives_its_kinds_back_by_name_in_any_order(run, tmp_path):
    out, copy = tmp_path / 'out', tmp_path / 'copy.db'
    run('export', '--session', teach_garden(tmp_path / 'garden.db'), '--out', out)
    assert "'path', 'lawn', 'mud'" in run('teach', out, '--session', copy, '--masks', status=1)
    run('teach', out, '--session', copy, '--masks', '--kinds', 'mud=1, lawn=2, path=3')
    with Session(copy) as session:
        assert min(recall(session, (5, 4, 3))) > 0.9
