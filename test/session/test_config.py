import dataclasses

import numpy as np
import pytest
from support.scene import miou, scene, shown

from terrain_al import Config, InputError, Session
from terrain_al.experiments.operator import answer
from terrain_al.learning.names import KERNELS, SELECTORS

SMALL = Config(pool_size=400, lambda1=1.0)  # Enough for each graph term to change the picks.


def test_the_paper_preset_has_the_papers_values_and_takes_changes():
    paper = Config.paper(seed=3)
    assert (paper.kernel, paper.lambda1, paper.lambda2, paper.seed) == ('linear', 1e-5, 1e-3, 3)


@pytest.mark.parametrize(
    ('preset', 'changes', 'cause'),
    [
        ('best', {}, 'preset must be one of'),
        ('paper', {'lamda1': 1}, 'did you mean lambda1'),
        ('default', {'lambda2': 0}, 'lambda2 must be from'),
        ('default', {'body': '[[0, 0], [640, 480], [0, 480]]'}, 'fractions'),
    ],
)
def test_a_bad_setting_is_named(preset, changes, cause):
    with pytest.raises(InputError, match=cause):
        Config.from_preset(preset, **changes)


@pytest.mark.parametrize(
    'changes',
    [{'selector': name} for name in SELECTORS]
    + [{'kernel': name} for name in KERNELS]
    + [{'projection': name} for name in ('lsbfe', 'bfe')],
    ids=lambda changes: '-'.join(changes.values()),
)
def test_every_method_can_be_chosen_and_gives_a_model_of_its_own(changes):
    config = dataclasses.replace(SMALL, **changes)
    model, usual = (answer(shown(Session(config=c)), 25) for c in (config, SMALL))
    same = all(np.array_equal(model.segment(b).score, usual.segment(b).score) for b, _ in scene())
    assert miou(model) > 80 and same == (config == SMALL)


@pytest.mark.parametrize('projection', ['none', 'lsbfe', 'bfe'])
def test_the_paper_preset_asks_about_16_pixel_windows_and_may_not_drive(projection):
    session = shown(Session(config=Config.paper(projection=projection)))
    assert {(query.width, query.height) for query in session.queries()} == {(16, 16)}
    model = answer(session, 25)
    assert not model.drivable and set(model.segment(scene()[0][0]).mask.ravel()) == {1, 2}
