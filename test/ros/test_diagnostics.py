import pytest

from terrain_al.ros.diagnostics import ERROR, OK, WARN, learning_status
from terrain_al.session.records import Status
from terrain_al.session.worker import Snapshot


@pytest.mark.parametrize(
    ('changes', 'error', 'level', 'words'),
    [
        ({}, '', OK, 'in use'),
        ({'ready': False}, '', WARN, 'no model'),
        ({'enough': True}, '', OK, 'enough'),
        ({'new_terrain': True}, '', WARN, 'new terrain'),
        ({'new_terrain': True, 'frozen': True}, '', WARN, 'frozen; new terrain: unfreeze'),
        ({'outdated': True, 'frozen': True}, '', WARN, 'check the mask, and freeze again'),
        ({'enough': True}, 'learning has failed', ERROR, 'learning has failed'),
    ],
)
def test_each_state_of_learning_has_its_level_and_words(changes, error, level, words):
    state = {'ready': True, 'frozen': False, 'enough': False, 'new_terrain': False} | changes
    snapshot = Snapshot(None, (), Status(ground=3, obstacle=2, unknown=1, pool=9, **state), error)
    status = learning_status(snapshot, 'field.db')
    values = {pair.key: pair.value for pair in status.values}
    assert status.level == level
    assert words in status.message
    assert (values['ground'], values['obstacle'], values['unknown']) == ('3', '2', '1')
    assert {name: values[name] == 'true' for name in state} == state
