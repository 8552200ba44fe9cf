import numpy as np
import pytest

from terrain_al.geometry.pose import Pose
from terrain_al.geometry.stuck import RepeatWatch

PICTURES = np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8)


def faults(numbers, poses=None, *, rate=10, **options):
    watch = RepeatWatch(**options)
    frames = enumerate(zip(numbers, poses or [None] * len(numbers), strict=True))
    return [bool(watch.fault(PICTURES[n], index / rate, pose)) for index, (n, pose) in frames]


@pytest.mark.parametrize('step', [Pose(0.1), Pose(heading=0.1)])
def test_one_picture_on_a_moving_robot_is_a_fault_until_it_changes(step):
    poses = [Pose(*np.multiply(step, min(n, 3))) for n in range(9)]
    assert faults([0] * 8 + [1], poses) == [False] + [True] * 7 + [False]


def test_a_noise_free_robot_can_park_and_set_off_again():
    numbers = [*range(15), *[15] * 30, *range(16, 30)]
    assert not any(faults(numbers, [Pose(n / 10) for n in numbers]))
    assert not any(faults(numbers, simulated=True))
    assert not any(faults([0] * 30 + [1, 2]))


def test_with_no_odometry_a_live_camera_that_freezes_is_a_fault():
    assert faults([*range(15), 14, 14, 14, 15])[14:] == [False, False, True, True, False]


def test_a_driver_may_send_each_frame_three_times():
    assert not any(faults(np.arange(90) // 3, [Pose(n / 30) for n in range(90)], rate=30))


def test_a_clock_printed_on_a_frozen_picture_does_not_hide_it():
    watch, picture = RepeatWatch(), PICTURES[0].copy()
    for index in range(3):
        picture[:4] = picture[-4:] = index
        fault = watch.fault(picture, index / 10, Pose(index / 10))
    assert 'restart the camera driver' in fault
