import dataclasses

import pytest
from support.disk import execute
from support.scene import LABELS, scene, shown

from terrain_al import Config, InputError, Session
from terrain_al.session.recipes import RECIPES

BODY = '[[0, 0.9], [1, 0.9], [1, 1]]'
BGR = scene()[0][0]


@pytest.mark.parametrize(
    ('given', 'expected'),
    [
        (None, Config.paper(body=BODY, svm_c=3)),
        (Config(seed=2), Config.paper(body=BODY, svm_c=3, seed=2)),
        (Config(body=''), Config.paper(svm_c=3)),
        (Config.paper(), Config.paper(body=BODY)),
        (Config(), Config(body=BODY)),
        (Config(recipe='default', lambda2=1), Config(body=BODY, lambda2=1)),
    ],
)
def test_stored_settings_hold_unless_given_and_each_change_is_logged(
    tmp_path, caplog, given, expected
):
    stored = Config.paper(body=BODY, svm_c=3)
    Session(tmp_path / 's.db', stored).close()
    for config in given, None:
        with Session(tmp_path / 's.db', config) as session:
            assert session.config == expected
    changed = [n for n in Config.declared() if getattr(stored, n) != getattr(expected, n)]
    assert [record.args[1] for record in caplog.records] == changed


def test_nothing_is_written_while_frozen(taught, caplog):
    with Session(taught, Config(body=BODY)) as session:
        session.freeze()
    execute(taught, 'DELETE FROM examples')
    before = taught.read_bytes()
    with Session(taught, Config(seed=5, body=BODY.replace(' ', ''))) as session:
        assert not shown(session).queries() and session.segment(BGR).mask.any()
        assert not session.status().outdated
        session.answer(session.labels()[0].id, session.labels()[0].answer)
        assert taught.read_bytes() == before
    assert 'seed is changed from 0 to 5 for this run' in caplog.text


@pytest.mark.parametrize(
    'change', [{'body': BODY}, {'svm_c': 9}, {'projection': 'bfe'}, {'recipe': 'paper'}]
)
def test_a_frozen_model_refuses_every_setting_that_would_change_it(taught, change):
    with Session(taught) as session:
        session.freeze()
    with pytest.raises(InputError, match=f'another {next(iter(change))} would change its model'):
        Session(taught, Config(**change))
    Session(taught).close()  # The refusal let go of the file.


def test_an_upgrade_that_changes_a_frozen_model_keeps_the_labels_and_asks_for_a_check(taught):
    usual = RECIPES['default']
    upgraded = dataclasses.replace(usual, trainer=dataclasses.replace(usual.trainer, cost=0.0111))
    with Session(taught) as session:
        session.freeze()
    with Session(taught, recipe=upgraded) as session:
        assert session.status().outdated and session.frozen and len(session.labels()) == LABELS
        session.freeze()
        assert not session.status().outdated
    with Session(taught, recipe=upgraded) as session:
        assert not session.status().outdated


def test_freezing_with_no_model_is_refused(session):
    session.teach(BGR, 160, 225, 'ground')
    with pytest.raises(InputError, match='no model to freeze'):
        session.freeze()
    assert not session.frozen


def test_a_new_body_holds_at_once_and_is_kept_unless_frozen(taught):
    lower_half = '[[0, 0.5], [1, 0.5], [1, 1], [0, 1]]'
    with Session(taught) as session:
        pool = shown(session).status().pool
        session.set_body(lower_half)
        assert not session.segment(BGR).mask[121:].any() and session.status().pool < 0.6 * pool
        assert all(query.y + query.height <= 121 for query in session.queries())
        with pytest.raises(InputError, match='body'):
            session.set_body('[[0, 1]]')
        session.freeze()
        with pytest.raises(InputError, match='frozen'):
            session.set_body('')
    with Session(taught) as session:
        assert session.config.body == lower_half and not session.status().outdated
