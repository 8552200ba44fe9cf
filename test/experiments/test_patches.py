import numpy as np
import pytest

from terrain_al.experiments import patches

TRUTH = np.ones((120, 160), np.uint8)
TRUTH[:50], TRUTH[:, :60] = 2, 0
BGR = np.dstack([TRUTH * 100] * 3)


@pytest.mark.parametrize('seed', range(10))
def test_a_thing_is_pasted_on_the_ground_of_the_lower_half_and_nowhere_else(seed):
    rng = np.random.default_rng(seed)
    site = patches.find_site(TRUTH, rng)
    assert site.y >= 60 and 24 <= site.width <= 40 and site.of(TRUTH).sum() == site.width**2
    intruded = patches.with_intruder(BGR, TRUTH, site, rng)
    assert (patches.inner_half(site).of(intruded) == 200).all()
    for pasted in intruded, patches.with_stranger(BGR, site, rng):
        changed = (pasted != BGR).any(2)
        assert changed.sum() == site.of(changed).sum() > 0.9 * site.width**2


def test_a_frame_without_room_is_skipped():
    rng = np.random.default_rng(0)
    assert patches.find_site(TRUTH[:, :70], rng) is None
    assert patches.with_intruder(BGR, TRUTH % 2, patches.find_site(TRUTH, rng), rng) is None
