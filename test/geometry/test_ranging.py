import numpy as np
import pytest

from terrain_al import InputError, Lens, Mount
from terrain_al.geometry.ranging import mount_from

LENS = Lens(640, 480, 400, 400, 320, 240, distortion=(-0.2, 0.05, 0, 0))


def taps(mount, feet):
    points = np.column_stack([feet, [0, 0]])
    return (LENS.pixels(mount.seen(points)) + 0.5) / (640, 480), np.hypot(*np.transpose(feet))


@pytest.mark.parametrize('mount', [Mount(0.25, 0), Mount(0.6, 0.2, 0.1), Mount(1.2, 0.5)])
@pytest.mark.parametrize('feet', [[(1.2, 0), (3, 0)], [(2.5, -0.6), (1.2, 0.3)]])
def test_two_feet_give_the_height_and_the_pitch(mount, feet):
    found = mount_from(LENS, Mount(0, roll=mount.roll, yaw=1, x=0.2), *taps(mount, feet))
    assert found.height == pytest.approx(mount.height, rel=0.03)
    assert found.pitch == pytest.approx(mount.pitch, abs=0.01)
    assert (found.roll, found.yaw, found.x) == (mount.roll, 1, 0.2)


def test_distances_that_are_swapped_or_too_alike_are_refused():
    places, distances = taps(Mount(0.6, 0.2), [(1, 0), (3, 0)])
    with pytest.raises(InputError, match='no mount puts'):
        mount_from(LENS, Mount(0), places, distances[::-1])
    with pytest.raises(InputError, match='times the shorter'):
        mount_from(LENS, Mount(0), places, np.array([1, 1.2]))
