import pytest
from support.disk import execute, full_disk
from support.scene import scene, shown

from terrain_al import Config, InputError, Session, StoreError
from terrain_al.session.records import NO_FRAME
from terrain_al.session.undoing import OVERRIDDEN

BGR = scene()[0][0]


def answers(session):
    return {label.id: label.answer for label in session.labels()}


def reply(session, word, author=''):
    id_ = session.queries()[0].id
    session.answer(id_, word, author=author)
    return id_


def test_each_author_undoes_and_redoes_only_their_own_also_after_a_restart(tmp_path):
    with Session(tmp_path / 'field.db') as session:
        hers, his = reply(shown(session), 'ground', 'ann'), reply(session, 'obstacle', 'bob')
    with Session(session.path) as session:
        session.undo(author='ann')
        with pytest.raises(InputError, match='nothing of yours to undo'):
            session.undo(author='ann')
    with Session(session.path) as session:
        assert answers(session) == {his: 'obstacle'}
        with pytest.raises(InputError, match='nothing of yours to redo'):
            session.redo(author='bob')
        assert session.redo(author='ann') == f'brought back ground for {hers}'
        assert answers(session) == {hers: 'ground', his: 'obstacle'}


def test_with_no_author_undo_takes_back_anyones_change(session):
    id_ = reply(session, 'ground', 'ann')
    session.undo()
    assert answers(session) == {}
    session.redo()
    assert answers(session) == {id_: 'ground'}
    assert id_ not in [query.id for query in session.queries()]


def test_redo_retraces_the_undos_until_its_author_makes_a_change(session):
    states = []
    for word in 'ground', 'obstacle', 'unknown':
        reply(session, word, 'ann')
        states.append(answers(session))
    for _ in states:
        session.undo(author='ann')
    for state in states[:2]:
        session.redo(author='ann')
        assert answers(session) == state
    session.teach(BGR, 5, 5, 'obstacle', author='bob')
    assert session.edits().can_redo == {'ann'}
    session.teach(BGR, 50, 5, 'obstacle', author='ann')
    with pytest.raises(InputError, match='to redo'):
        session.redo(author='ann')


def test_neither_undo_nor_redo_overrides_what_another_said_later(session):
    id_ = reply(session, 'ground', 'ann')
    session.answer(id_, 'obstacle', author='bob')
    for call in session.undo, session.redo:
        assert (call(author='ann'), answers(session)) == (OVERRIDDEN, {id_: 'obstacle'})


@pytest.mark.parametrize('recall', [False, True])
def test_a_question_of_an_earlier_run_is_asked_again_only_of_those_who_can_show_it(taught, recall):
    with Session(taught) as session:
        [id_] = shown(session).reverse(recall=recall).ids
        first = session.queries()[0]
        assert (first.id == id_, first.frame == NO_FRAME) == (recall, recall)


def test_what_can_be_redone_outlasts_the_clearing_of_old_questions(tmp_path):
    with Session(tmp_path / 'field.db') as session:
        ids = session.teach_stroke(BGR, [(10, 200), (300, 200)], 'ground')
        session.undo()
    for seed in range(4):
        with Session(session.path, Config(seed=seed, batch_size=100)) as session:
            shown(session).queries()
    with Session(session.path) as session:
        assert execute(session.path, 'SELECT count(*) FROM windows') == [(200 + len(ids),)]
        session.redo()
        assert list(answers(session)) == ids


def test_a_step_that_was_undone_before_there_was_redo_stays_undone(taught):
    execute(taught, 'DELETE FROM meta WHERE name = "redo"')
    execute(taught, 'UPDATE steps SET undone = 1 WHERE id > 15')
    with Session(taught) as session:
        assert len(session.labels()) == 15
        with pytest.raises(InputError, match='nothing to redo'):
            session.redo()


def test_a_redo_that_cannot_be_saved_can_be_tried_again(taught):
    with Session(taught) as session:
        before = answers(session)
        session.undo()
        with full_disk(), pytest.raises(StoreError):
            session.redo()
        assert answers(session) != before
        session.redo()
        assert answers(session) == before


def test_labels_are_numbered_as_they_were_made_and_a_deletion_renumbers_none(session):
    ids = [query.id for query in session.queries()][::-1]
    for id_ in ids:
        session.answer(id_, 'ground')
    session.answer(ids[0], 'obstacle')
    session.delete(ids[1])
    numbers = {label.id: label.number for label in session.labels()}
    assert [numbers.get(id_) for id_ in ids] == [1, None, 3, 4, 5]


@pytest.mark.parametrize('author', [None, 'x' * 65, 'a\0', '\ud800'], ids=ascii)
def test_a_bad_author_is_refused(session, author):
    with pytest.raises(InputError, match='author'):
        reply(session, 'ground', author)
    assert answers(session) == {}
