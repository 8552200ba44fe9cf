import numpy as np
import pytest

from terrain_al.features.histograms import Histograms, window_histograms
from terrain_al.kinds import Kinds
from terrain_al.model.linear import LinearModel

RNG = np.random.default_rng(0)
BGR = np.kron(RNG.integers(0, 256, (8, 10, 3), np.uint8), np.ones((5, 5, 1), np.uint8))
TOPS, LEFTS = np.indices((25, 35)).reshape(2, -1)


def literal(x, y):
    window = BGR[y : y + 16, x : x + 16]
    return np.concatenate([np.histogram(window[..., c], 5, (0, 256))[0] for c in (2, 1, 0)]) / 256


HISTOGRAMS = np.array([literal(x, y) for x, y in zip(LEFTS, TOPS, strict=True)])


def test_a_window_has_five_bins_for_each_of_red_green_and_blue():
    assert window_histograms(BGR, LEFTS, TOPS) == pytest.approx(HISTOGRAMS)


@pytest.mark.parametrize('size', [0.3, 1, 30])
def test_the_mask_is_the_svms_verdict_on_the_window_around_each_pixel(size):
    weights = size * np.random.default_rng(1).normal(size=15)
    bias = -np.median(HISTOGRAMS @ weights)
    decision = HISTOGRAMS @ weights + bias
    result = LinearModel(Histograms(), '', True, False, Kinds(), None, weights, bias).segment(BGR)
    clear = abs(decision) > 0.01 * max(size, 1)
    assert np.array_equal(result.mask[TOPS + 8, LEFTS + 8][clear] == 1, decision[clear] > 0)
    confidence = result.confidence[TOPS + 8, LEFTS + 8] / 255
    assert confidence == pytest.approx(np.tanh(abs(decision)), abs=0.02 * max(size, 1))
