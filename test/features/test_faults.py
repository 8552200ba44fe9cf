import numpy as np
import pytest
from support.scene import scene

from terrain_al.features.faults import find_fault

BGR = scene()[0][0]


@pytest.mark.parametrize(
    ('colour', 'noise', 'cause'),
    [(0, 0, 'black'), (4, 4, 'black'), (255, 2, 'blown out'), ((60, 90, 70), 4, 'blank')],
)
def test_a_frame_that_shows_nothing_is_named(colour, noise, cause):
    frame = np.random.default_rng(0).normal(colour, noise, BGR.shape)
    assert cause in find_fault(frame.clip(0, 255).astype(np.uint8), colour=True)


@pytest.mark.parametrize('gain', [0.2, 1, 1.8])
def test_a_dim_or_bright_scene_is_trusted(gain):
    assert find_fault((BGR * float(gain)).clip(0, 255).astype(np.uint8), colour=True) == ''


def test_grey_is_a_fault_only_after_labels_in_colour():
    grey = BGR[..., [1, 1, 1]]
    assert 'grey' in find_fault(grey, colour=True) and not find_fault(grey, colour=False)
