import numpy as np
import pytest

from terrain_al import Session
from terrain_al.features.cells import NAMES
from terrain_al.features.describer import Examples
from terrain_al.model.default import DefaultTrainer
from terrain_al.model.trainer import Labels

FLOOR = {'ground': 0.9, 'path': 0.9, 'thing': -0.9}
LAWN = {'ground': 0.9, 'path': -0.5, 'thing': -0.9, 'embedding 0': 0.6}
HEDGE = {'ground': -0.9, 'path': -0.9, 'thing': -0.7, 'embedding 1': 0.8}
PERSON = {'ground': -0.9, 'path': -0.9, 'thing': 0.9, 'embedding 2': 0.5, 'relative red': 3}
CARPET = {'ground': -0.6, 'path': -0.6, 'thing': 0.6, 'embedding 2': 0.4}  # The network is wrong.


def cells(*kinds):
    return np.float32([[kind.get(name, 0) for name in NAMES] for kind in kinds])


def trained(ground, obstacles, placed=()):
    descriptors = cells(*ground, *obstacles, *placed)
    count = len(descriptors)
    descriptors += np.random.default_rng(0).normal(0, 0.02, descriptors.shape).astype('f')
    examples = Examples(descriptors, np.zeros((count, 2)), np.zeros((count, 1)))
    signs = np.repeat([1, -1, 1], [len(ground), len(obstacles), len(placed)])
    labels = Labels(examples, signs, np.arange(count) >= count - len(placed))
    return DefaultTrainer().train(labels, Session().blank_model, svm_c=10, projection='none')[0]


def verdicts(model, *kinds):
    return (model.decide(cells(*kinds)) > 0).tolist()


@pytest.mark.parametrize('drivable', [True, False])
def test_the_operator_decides_about_a_lawn(drivable):
    lawns = [LAWN] * 3
    model = trained([FLOOR] * 3 + lawns * drivable, [HEDGE] * 3 + lawns * (not drivable))
    assert verdicts(model, FLOOR, LAWN, HEDGE) == [True, drivable, False]


def test_ground_that_the_network_takes_for_a_thing_is_learnt_and_a_person_on_it_is_not():
    assert verdicts(trained([FLOOR] * 5, [HEDGE]), CARPET, PERSON) == [False, False]
    assert verdicts(trained([CARPET] * 5, [HEDGE]), CARPET, PERSON) == [True, False]


def test_ground_unlike_every_label_is_not_ground_however_sure_the_network_is():
    other = FLOOR | {'embedding 5': 1.2, 'embedding 6': 1.0}
    assert verdicts(trained([FLOOR] * 20, [HEDGE]), FLOOR, other) == [True, False]
    assert verdicts(trained([FLOOR] * 20 + [other], [HEDGE]), other) == [True]


def test_one_slip_does_not_overturn_its_neighbours():
    assert verdicts(trained([FLOOR] * 6, [HEDGE] * 6 + [FLOOR]), FLOOR) == [True]


def test_a_flood_of_placed_labels_does_not_bury_the_answers_or_slow_the_mask():
    verge = LAWN | {'embedding 3': 0.6}
    model = trained([LAWN] * 3, [verge] * 3, placed=[LAWN] * 600)
    assert verdicts(model, LAWN, verge) == [True, False]
    assert len(model.centres) <= 2 * DefaultTrainer().most_centres
