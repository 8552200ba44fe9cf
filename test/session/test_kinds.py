import numpy as np
import pytest
from support.garden import LAWN, MUD, PATH, garden, recall, teach_garden

from terrain_al import Config, InputError, Session
from terrain_al.classes import GROUND
from terrain_al.experiments.operator import answer, show
from terrain_al.simulation.textures import GARDEN_KINDS


@pytest.fixture
def path(tmp_path):
    return teach_garden(tmp_path / 'garden.db')


def words(session):
    return [label.answer for label in session.labels()]


def test_kinds_are_stored_found_and_leave_the_mask_its_three_values(path):
    with Session(path) as session:
        result = session.segment(garden()[3])
        assert min(recall(session)) > 0.9
    assert set(np.unique(result.mask)) <= {0, 1, 2}
    assert np.array_equal(np.where(result.kinds >= PATH, GROUND, result.kinds), result.mask)


def test_a_session_gains_kinds_without_starting_again(tmp_path):
    with Session(tmp_path / 'old.db') as session:
        show(session, garden())
        before = answer(session, 30).segment(garden()[0]).mask
    with Session(session.path, Config(kinds=GARDEN_KINDS)) as session:
        assert np.array_equal(session.segment(garden()[0]).kinds, before)
        show(session, garden())
        answer(session, 20)
        assert min(recall(session)) > 0.8


def test_renaming_reordering_and_recosting_lose_no_label_nor_undo(path):
    with Session(path) as session:
        expected = [word.replace('lawn', 'grass') for word in words(session)]
    for config in [Config(kinds='mud=99, lawn:grass=10, path=0, ice=5')] * 2 + [None]:
        with Session(path, config) as session:
            assert words(session) == expected and session.kinds.costs == (99, 10, 0, 5)
            assert min(recall(session, (MUD, LAWN, PATH))) > 0.9
            session.undo()
            session.redo()


def test_a_kind_that_is_left_out_is_plain_ground_until_it_is_back(path, caplog):
    with Session(path) as session:
        before = words(session)
    with Session(path, Config(kinds='path=0, lawn=40')) as session:
        assert words(session) == [word.replace('mud', 'ground') for word in before]
    assert 'the labels of mud count as plain ground' in caplog.text
    with Session(path, Config(kinds=GARDEN_KINDS)) as session:
        assert words(session) == before


def test_a_rename_that_would_merge_two_kinds_or_change_a_frozen_file_is_refused(path):
    with pytest.raises(InputError, match='both mud and lawn have labels'):
        Session(path, Config(kinds='path=0, mud:lawn=40'))
    with Session(path) as session:
        session.freeze()
    before = path.read_bytes()
    with pytest.raises(InputError, match='frozen'):
        Session(path, Config(kinds='path=0, lawn:grass=40, mud=80'))
    assert path.read_bytes() == before


def test_a_painted_mask_teaches_kinds_and_a_wrong_word_or_id_is_named():
    session = Session(config=Config(kinds=GARDEN_KINDS))
    for frame in garden()[::4]:
        session.teach_mask(frame, frame.truth, frame.kinds)
    assert min(recall(session)) > 0.9
    with pytest.raises(InputError, match='3 path, 4 lawn, 5 mud'):
        session.teach_mask(frame, frame.truth, frame.kinds + 1)
    with pytest.raises(InputError, match='say path, lawn, mud, ground, obstacle or unknown'):
        session.teach(frame, 5, 5, 'ice')


def test_any_number_read_a_frozen_file_and_only_its_holder_can_unfreeze_it(path):
    with Session(path) as session:
        session.freeze()
    before = path.read_bytes()
    with Session(path) as first, Session(path) as second, Session(path) as third:
        masks = [each.segment(garden()[0]).kinds for each in (first, second, third)]
        assert np.array_equal(masks[0], masks[1]) and np.array_equal(masks[0], masks[2])
        with pytest.raises(OSError, match='held by another'):
            second.freeze(False)
        assert second.frozen and not second.write_error and path.read_bytes() == before
