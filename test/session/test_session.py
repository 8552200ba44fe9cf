import dataclasses
import weakref

import cv2
import numpy as np
import pytest
from support.scene import miou, scene, shown

from terrain_al import Config, InputError, Session
from terrain_al.experiments.operator import answer
from terrain_al.frame import Frame, Origin
from terrain_al.session.recipes import RECIPES

BGR, TRUTH = scene()[0]


def answers(session):
    return {label.id: label.answer for label in session.labels()}


def place(query):
    return query.frame, query.x, query.y


def test_it_learns_a_scene_from_its_own_questions(session):
    assert miou(answer(session, 30)) > 85


def test_the_same_seed_and_calls_give_the_same_questions_and_mask():
    first, again, other = (shown(Session(config=Config(seed=seed))) for seed in (1, 1, 2))
    masks = [answer(session, 10).segment(BGR).mask for session in (first, again, other)]
    assert first.queries() == again.queries() != other.queries()
    assert np.array_equal(masks[0], masks[1])


def test_it_asks_and_claims_nothing_until_it_has_both_classes(session):
    for word in 'ground', 'unknown', 'ground':
        result = session.segment(BGR)
        assert not result.mask.any() and not result.confidence.any()
        session.answer(session.queries()[0].id, word)
    assert len(session.queries()) == 5 and not session.status().ready
    session.answer(session.queries()[0].id, 'obstacle')
    assert session.status().ready and session.segment(BGR).mask.any()


def test_with_no_frames_there_are_no_questions():
    session = Session()
    assert session.queries() == [] and session.status().pool == 0


def test_segmenting_and_observing_leave_the_model_as_it_is(session):
    model, queries = answer(session, 10), session.queries()
    session.segment(BGR)
    assert session.queries() == queries
    session.observe(BGR[:, ::-1])
    assert session.model is model


@pytest.mark.parametrize('size', [(32, 32), (161, 121), (1242, 375), (300, 700), (1999, 1081)])
@pytest.mark.parametrize('preset', ['default', 'paper'])
def test_questions_and_masks_fit_a_frame_of_any_size(size, preset):
    session, bgr = Session(config=Config.from_preset(preset)), cv2.resize(BGR, size)
    assert [session.observe(bgr), session.observe(bgr[:, ::-1])] == [0, 1]
    for word in 'ground', 'obstacle':
        for query in session.queries():
            assert 0 <= query.x <= size[0] - query.width and 0 <= query.y <= size[1] - query.height
            assert min(query.width, query.height) >= size[0] / 40
        session.answer(session.queries()[0].id, word)
    result = session.segment(bgr)
    for image in result.mask, result.confidence:
        assert image.shape == size[::-1] and image.dtype == np.uint8


def test_no_window_is_asked_twice_even_when_its_frame_comes_back():
    session, asked = Session(config=Config.paper()), []
    bgr = cv2.resize(BGR, (320, 160))  # 200 windows: two samples of the frame.
    for _ in range(3):
        session.observe(bgr)
        while queries := session.queries():
            asked.append(place(queries[0])[1:])
            session.answer(queries[0].id, 'unknown')
    assert len(asked) == len(set(asked)) == 200


@pytest.mark.parametrize(
    ('typed', 'word'), [(' GroundPlane\n', 'ground'), ('OBSTACLE', 'obstacle')]
)
def test_an_answer_is_taken_as_a_person_types_it(session, typed, word):
    id_ = session.queries()[0].id
    session.answer(np.int32(id_), typed)
    assert answers(session) == {id_: word}


def test_answering_again_corrects_and_repeating_changes_nothing(session):
    id_ = session.queries()[0].id
    session.answer(id_, 'ground')
    session.answer(id_, 'obstacle')
    model = session.model
    session.answer(id_, 'obstacle')
    assert session.model is model and answers(session) == {id_: 'obstacle'}
    session.undo()
    assert answers(session) == {id_: 'ground'}


@pytest.mark.parametrize(
    ('call', 'cause'),
    [
        (lambda s: s.answer(1, 'grass'), 'not an answer'),
        (lambda s: s.answer(1, 1), 'not an answer'),
        (lambda s: s.answer(999, 'ground'), 'no question 999'),
        (lambda s: s.answer(True, 'ground'), 'must be a whole number, not True'),
        (lambda s: s.answer(1.0, 'ground'), 'whole number'),
        (lambda s: s.delete([1]), 'whole number'),
        (lambda s: s.picture('1'), 'whole number'),
        (lambda s: s.freeze('no'), 'true or false'),
        (lambda s: s.teach(BGR, '5', 5, 'ground'), 'x must be a number'),
        (lambda s: s.teach(BGR, 5, None, 'ground'), 'y must be a number'),
        (lambda s: s.teach_mask(BGR, TRUTH == 2), 'not bool'),
        (lambda s: s.teach_mask(BGR, None), 'not NoneType'),
        (lambda s: s.teach_mask(BGR, BGR), 'shape'),
        (lambda s: s.save_copy(3), 'must be a path'),
        (lambda s: Session(3), 'must be a path'),
        (lambda s: Session(config='paper'), 'must be a Config'),
        (lambda s: Session(read_only='no'), 'true or false'),
        (lambda s: Config(sed=1), 'did you mean seed'),
        (lambda s: Config.from_preset(['paper']), 'preset must be text'),
        (lambda s: s.delete(1), 'no label 1'),
        (lambda s: s.undo(), 'nothing to undo'),
        (lambda s: s.teach(BGR, 320, 0, 'ground'), 'outside the 320x240 frame'),
        (lambda s: s.teach(BGR, float('nan'), 0, 'ground'), 'outside'),
        (lambda s: s.teach(0 * BGR, 5, 5, 'ground'), 'black'),
        (lambda s: s.teach_mask(BGR, TRUTH[1:]), 'the mask is 320x239'),
        (lambda s: s.teach_mask(BGR, TRUTH * 80), 'other values'),
        (lambda s: s.observe(None), 'NumPy array'),
        (lambda s: s.observe(BGR / 255), 'uint8'),
        (lambda s: s.segment(BGR[:8]), 'at least 32'),
    ],
)
def test_bad_input_is_refused_by_name_and_changes_nothing(session, call, cause):
    before = session.queries(), session.status()
    with pytest.raises(InputError, match=cause):
        call(session)
    assert (session.queries(), session.status()) == before


def test_undo_asks_the_question_again_first(session):
    answer(session, 6)
    query = session.queries()[0]
    session.answer(query.id, 'ground')
    session.queries()
    assert str(query.id) in session.undo()
    assert session.queries()[0] == query and query.id not in answers(session)


def test_reset_and_delete_set_labels_aside_and_undo_brings_back_the_same_mask(session):
    mask, labels = answer(session, 15).segment(BGR).mask, answers(session)
    session.delete(min(labels))
    with pytest.raises(InputError, match='undo'):
        session.answer(min(labels), 'ground')
    session.reset()
    assert not answers(session) and not session.segment(BGR).mask.any()
    assert [session.undo(), session.undo()] == [
        'restored 14 labels',
        f'restored label {min(labels)}',
    ]
    assert answers(session) == labels and np.array_equal(session.segment(BGR).mask, mask)


def test_a_frozen_session_asks_nothing_takes_nothing_and_keeps_its_model(taught):
    with Session(taught) as session:
        id_ = shown(session).queries()[0].id
        session.freeze()
    with Session(taught) as session:
        assert shown(session).queries() == []
        for change in (
            lambda: session.answer(id_, 'ground'),
            lambda: session.teach(BGR, 5, 5, 'ground'),
            session.undo,
            session.reset,
        ):
            with pytest.raises(InputError, match='frozen'):
                change()
        session.freeze(False)
        assert session.queries()


def test_a_wrong_answer_is_the_most_doubted(session):
    answer(session, 30)
    wrong = session.teach(BGR, 160, 225, 'obstacle')
    assert TRUTH[225, 160] == 1 and max(session.labels(), key=lambda label: label.doubt).id == wrong


def test_teaching_a_spot_twice_makes_one_label(session):
    first = session.teach(BGR, 160, 225, 'ground')
    assert session.teach(BGR, 160, 225, 'obstacle') == first
    assert answers(session) == {first: 'obstacle'}


def test_painted_masks_teach_the_scene_once():
    session = Session()
    ids = [session.teach_mask(*pair) for pair in scene()[::3]]
    score = miou(session.model)
    assert session.teach_mask(*scene()[0]) == ids[0] and len(answers(session)) == sum(map(len, ids))
    assert score > 85


def test_the_body_is_neither_asked_about_nor_masked():
    session = shown(Session(config=Config(body='[[0, 0.75], [1, 0.75], [1, 1], [0, 1]]')))
    mask = answer(session, 20).segment(BGR).mask
    windows = [session.picture(label.id) for label in session.labels()]
    assert max(window.y + window.height for window in windows) <= 180
    assert not mask[180:].any() and (mask[:180] == 1).any()


def test_a_grey_camera_learns():
    session, greys = Session(), [(cv2.cvtColor(b, cv2.COLOR_BGR2GRAY), t) for b, t in scene()]
    for grey, truth in greys:
        session.observe(grey, truth)
    assert miou(answer(session, 30), greys) > 80


def test_a_grey_frame_in_a_colour_session_is_not_trusted(taught):
    with Session(taught) as session:
        grey = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)
        session.observe(grey)
        result = session.segment(grey)
        assert not result.mask.any() and 'grey' in result.fault and not session.queries()


def test_the_tags_of_old_questions_are_let_go():
    session, tags = Session(config=Config.paper(pool_size=200, selector='random')), []
    for shift in range(150):
        tag = np.zeros(1)
        tags.append(weakref.ref(tag))
        session.observe(np.roll(BGR, 41 * shift, axis=1), tag)
        session.answer(session.queries()[0].id, 'unknown')
    assert sum(tag() is not None for tag in tags) <= 57


def test_a_painted_mask_is_one_step_even_where_it_changes_some_labels_and_adds_others():
    session, lower = Session(), TRUTH * (TRUTH == 1)
    session.teach_mask(BGR, 2 * lower)
    before = answers(session)
    session.teach_mask(BGR, np.where(np.arange(240)[:, None] < 20, 2, lower))
    after = answers(session)
    assert after.keys() > before.keys() and any(after[id_] != before[id_] for id_ in before)
    session.undo()
    assert answers(session) == before


def test_each_label_keeps_its_source_also_when_corrected(taught):
    with Session(taught) as session:
        ids = [session.labels()[0].id, session.teach(BGR, 3, 3, 'ground')]
        ids.append(session.teach_mask(*scene()[1])[0])
        for id_ in ids:
            session.answer(id_, 'unknown')
    with Session(taught) as session:
        sources = {label.id: label.source for label in session.labels()}
    assert [sources[id_] for id_ in ids] == ['question', 'pointed', 'painted']


def test_a_question_says_which_camera_and_moment_it_is_about():
    session, origin = Session(), Origin('rear', 17, 'rear_optical')
    session.observe(Frame(BGR, origin=origin))
    assert {query.origin for query in session.queries()} == {origin}


def test_mask_and_pool_share_one_description_and_so_do_all_labels_of_a_picture():
    usual, calls = RECIPES['default'], []

    class Counting(type(usual.trainer.describer)):
        def _describe(self, bgr):
            calls.append(bgr)
            return super()._describe(bgr)

    trainer = dataclasses.replace(usual.trainer, describer=Counting())
    session, frame = Session(recipe=dataclasses.replace(usual, trainer=trainer)), Frame(BGR)
    assert len(session.teach_mask(frame, TRUTH)) > 5
    session.segment(frame)
    session.observe(frame)
    assert len(calls) == 2  # The frame, and its picture as the file keeps it.
