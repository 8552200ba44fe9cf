import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.survey import EMPTY, LENS, MOUNT, towards

from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.simulation.scene import wall

BUMPS = {  # In degrees, by the second.
    'rolling': lambda t: 4 * math.sin(6 * t),
    'rattling': lambda t: 4 * math.sin(23 * t),
    'nose up': lambda t: -4 * (t % 2 > 1.7),
    'nose down': lambda t: 4 * (t % 2 > 1.7),
}


def ranges(bump, slope, *, imu=True, turning=0.0):
    """Return the range of a wall 3 m ahead on each frame of 8 s, on ground of `slope(t)`."""
    surveyor, found = Surveyor(LENS, MOUNT), []
    for t in np.arange(0, 8, 0.1):
        body = Rotation.from_euler('ZYX', [turning * t, bump(t), bump(t + 0.4) / 2], degrees=True)
        _, pitch, roll = body.as_euler('ZYX')
        mask = EMPTY.render(Pose(), MOUNT.tilted(roll, pitch), passing=wall(3.15, -1, 1))[1]
        ground = Rotation.from_euler('Y', -slope(t), degrees=True)
        orientation = (ground * body).as_matrix() if imu else None
        found.append(towards(surveyor.scan(mask, MOUNT, t, None, orientation)))
    return np.array(found)


@pytest.mark.parametrize('turning', [0, 40])
@pytest.mark.parametrize('name', BUMPS)
def test_bumps_of_4_degrees_on_a_slope_of_10_leave_ranges_within_10_percent(name, turning):
    np.testing.assert_allclose(ranges(BUMPS[name], lambda _: 10, turning=turning)[20:], 3, rtol=0.1)


def test_without_the_imu_they_do_not():
    assert not np.allclose(ranges(BUMPS['rolling'], lambda _: 10, imu=False)[20:], 3, rtol=0.1)


@pytest.mark.parametrize('degrees', [3, 10, -10])
def test_a_new_slope_is_the_ground_after_a_second(degrees):
    np.testing.assert_allclose(ranges(lambda _: 0, lambda t: degrees * (t > 3))[45:], 3, rtol=0.03)


def test_a_tilted_body_carries_its_camera_along():
    mount = Mount(0.6, pitch=0.2, yaw=math.pi / 2, x=0.5).tilted(0, 0.1)
    assert mount.height == pytest.approx(0.6 * math.cos(0.1) - 0.5 * math.sin(0.1))
    assert (mount.pitch, mount.roll) == pytest.approx((0.2, 0.1), abs=0.003)


@pytest.mark.parametrize('yaw', [0, 0.7, -math.pi / 2, math.pi])
@pytest.mark.parametrize('pitch', [-0.3, 0.2, math.pi / 2])
@pytest.mark.parametrize('roll', [0, -0.4, math.pi])
def test_a_mounts_angles_are_those_of_a_urdf_and_survive_a_tilt(yaw, pitch, roll):
    mount = Mount(0.6, pitch, roll, yaw)
    forward = Rotation.from_euler('xyz', [roll, pitch, yaw]).as_matrix()
    np.testing.assert_allclose(mount.rotation[:, [2, 0]], forward[:, :2] * (1, -1), atol=1e-9)
    np.testing.assert_allclose(mount.tilted(0, 0).rotation, mount.rotation, atol=1e-9)
    assert mount.tilted(0, 0).pitch == pytest.approx(pitch)
