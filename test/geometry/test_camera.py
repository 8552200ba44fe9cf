import dataclasses
import math
from types import SimpleNamespace as Fields

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount

K = np.array([[420.0, 0, 330], [0, 415, 228], [0, 0, 1]])
OPTICAL = Rotation.from_euler('xyz', [-math.pi / 2, 0, -math.pi / 2])  # As every URDF writes it.


def info(roi=(0, 0, 0, 0), binning=0, **changes):
    fields = {
        'width': 640,
        'height': 480,
        'distortion_model': 'plumb_bob',
        'd': [0.0] * 5,
        'k': K.ravel(),
        'r': np.eye(3).ravel(),
        'p': [300.0, 0, 310, 0, 0, 305, 250, 0, 0, 0, 1, 0],
        'binning_x': binning,
        'binning_y': binning,
        'roi': Fields(**dict(zip(('x_offset', 'y_offset', 'width', 'height'), roi, strict=True))),
    }
    return Fields(**fields | changes)


@pytest.mark.parametrize(
    ('model', 'd'),
    [
        ('', []),
        ('plumb_bob', [-0.3, 0.1, 2e-3, -1e-3, -0.01]),
        ('plumb_bob', [0.2, 0.05, 0, 0, 0]),
        ('rational_polynomial', [0.6, 0.03, 0, 0, 0, 0.95, 0.15, 0]),
        ('equidistant', [-0.02, 0.01, -0.004, 0.0005]),
        ('equidistant', [0.0] * 4),
        ('plumb_bob', [0.6, 0.03, 0, 0, 0, 0.95, 0.15, 0]),  # As from an Orbbec camera.
        ('equidistant', [-0.02, 0.01, -0.004, 0.0005, 0]),  # As from a T265.
    ],
)
def test_opencv_projects_each_ray_back_onto_its_pixel(model, d):
    rays = Lens.from_info(info(distortion_model=model, d=d), (640, 480)).rays()
    rows, columns = np.mgrid[0:480:13, 0:640:11]
    points = rays[rows, columns].reshape(-1, 1, 3).astype(float)
    project = cv2.fisheye.projectPoints if model == 'equidistant' else cv2.projectPoints
    pixels = project(
        points,
        np.zeros(3),
        np.zeros(3),
        K,
        np.array(d[: 4 if model == 'equidistant' else 8] or [0.0] * 4),
    )[0]
    assert np.abs(pixels.reshape(*rows.shape, 2) - np.dstack([columns, rows])).max() < 0.1


@pytest.mark.parametrize(
    'lens',
    [
        Lens(640, 480, 420, 420, 320, 240, 'plumb_bob', (-0.35, 0, 0, 0, 0)),
        Lens(640, 480, 160, 160, 320, 240, 'equidistant', (0.0,) * 4),
    ],
    ids=['the distortion folds over', 'beyond the image circle'],
)
def test_pixels_that_the_calibration_does_not_cover_have_no_ray(lens):
    rays = lens.rays()
    assert np.isnan(rays[0, 0]).all() and np.isfinite(rays[120:360, 160:480]).all()


def test_a_binned_roi_sees_what_those_pixels_of_the_sensor_see():
    whole = Lens.from_info(info(), (640, 480)).rays()
    part = Lens.from_info(info(roi=(100, 60, 400, 300), binning=2), (200, 150)).rays()
    binned = whole[60:360, 100:500].reshape(150, 2, 200, 2, 3).mean(axis=(1, 3))
    np.testing.assert_allclose(part, binned, atol=5e-4)


def test_a_rectified_image_uses_p_and_r_and_no_distortion():
    turn = Rotation.from_euler('x', 0.05)
    stereo = info(d=[-0.3, 0.1, 0, 0, 0], r=turn.as_matrix().ravel())
    ray = turn.apply(Lens.from_info(stereo, (640, 480), rectified=True).rays()[400, 40].tolist())
    np.testing.assert_allclose(ray[:2] / ray[2], [(40 - 310) / 300, (400 - 250) / 305], atol=3e-4)


@pytest.mark.parametrize(
    ('changes', 'words'),
    [
        ({'k': np.zeros(9), 'width': 0, 'height': 0}, 'not calibrated'),
        ({'d': [math.nan] * 5}, 'not calibrated'),
        ({'distortion_model': 'omni', 'd': [0.1] * 5}, "model 'omni'"),
        ({'distortion_model': 'equidistant', 'd': [0.1] * 3}, 'with 3 coefficients'),
        ({'width': 1280, 'height': 720}, '1280x720 image, but the frames are 640x480'),
    ],
)
def test_an_unusable_calibration_is_refused_by_name(changes, words):
    with pytest.raises(InputError, match=words):
        Lens.from_info(info(**changes), (640, 480))


@pytest.mark.parametrize('angles', [(0, 0, 0), (0.2, 0.4, -1), (3, -0.3, 3), (0.3, math.pi / 2, 1)])
def test_a_mount_turns_rays_as_its_urdf_and_its_transform_do(angles):
    expected = Rotation.from_euler('xyz', angles) * OPTICAL
    roll, pitch, yaw = angles
    np.testing.assert_allclose(Mount(1, pitch, roll, yaw).rotation, expected.as_matrix(), atol=1e-9)
    for sign in 1, -1:
        q = Fields(**dict(zip('xyzw', sign * expected.as_quat(), strict=True)))
        transform = Fields(translation=Fields(x=0.3, y=-0.1, z=0.5), rotation=q)
        mount = Mount.from_transform(transform, ground_z=-0.25)
        np.testing.assert_allclose(mount.rotation, expected.as_matrix(), atol=1e-6)
        assert dataclasses.replace(mount, pitch=0, roll=0, yaw=0) == Mount(0.75, x=0.3, y=-0.1)


@pytest.mark.parametrize(
    ('changes', 'size'),
    [
        ({'k': (K * [[0.5], [0.5], [1]]).ravel()}, (640, 480)),
        ({'k': (K * [[2], [2], [1]]).ravel()}, (640, 480)),
        ({'k': (K * [[0.5], [0.5], [1]]).ravel(), 'binning': 2}, (320, 240)),
        ({'k': np.eye(3).ravel()}, (640, 480)),
        ({'k': [1.0, 0, 320, 0, 1, 240, 0, 0, 1]}, (640, 480)),
    ],
    ids=['half its size', 'twice its size', 'binned twice', 'the identity', 'no focal length'],
)
def test_a_matrix_that_cannot_belong_to_the_image_is_refused(changes, size):
    with pytest.raises(InputError, match='cannot be that of a sensor 640 pixels wide'):
        Lens.from_info(info(**changes), size)
