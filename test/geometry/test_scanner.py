import dataclasses
import math

import cv2
import numpy as np
import pytest
from support.survey import true_ranges

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.errors import InputError
from terrain_al.geometry.beams import ANGLE_STEP, BEAMS, BEARINGS, CONTACT
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.local_map import LocalMap
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.reach import default_range_max
from terrain_al.geometry.scanner import Scanner
from terrain_al.images.body import body_mask
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import FOREIGN, NATURAL, Solid, thing

PINHOLE = Lens.pinhole(640, 480, math.radians(80))
LENSES = {
    'pinhole': PINHOLE,
    'small': Lens.pinhole(161, 121, math.radians(70)),
    '1080p': Lens.pinhole(1920, 1080, math.radians(90)),
    'plumb_bob': Lens(640, 480, 420, 415, 330, 228, 'plumb_bob', (-0.3, 0.1, 2e-3, -1e-3, -0.01)),
    'rational': Lens(
        640, 480, 330, 330, 315, 245, 'rational_polynomial', (0.6, 0.03, 0, 0, 0, 0.95, 0.15, 0)
    ),
    'fisheye': Lens(640, 480, 215, 215, 322, 236, 'equidistant', (-0.02, 0.01, -0.004, 0.0005)),
}
MOUNTS = {
    'low and level': Mount(0.3),
    'high and tilted': Mount(1.2, pitch=0.4),
    'rolled': Mount(0.6, pitch=0.2, roll=0.2),
    'turned': Mount(0.6, pitch=0.2, roll=-0.1, yaw=0.7),
    'offset': Mount(0.8, pitch=0.3, yaw=-0.2, x=0.3, y=-0.1),
    'upside down, to the rear': Mount(0.5, pitch=0.15, roll=math.pi, yaw=math.pi, x=-0.2),
}
MOUNT, AHEAD = Mount(0.6, pitch=0.2), BEAMS // 2
POSE = Pose(3.0, 1.0, 0.3)


def ring():
    """Things of every kind all around POSE, from 2 to 5 m away."""
    rng, solids = np.random.default_rng(0), []
    for index, turn in enumerate(np.arange(0, 6.2, 0.26)):
        away = rng.uniform(2.3, 5)
        at = POSE.x + away * math.cos(turn), POSE.y + away * math.sin(turn)
        solids += thing((NATURAL + FOREIGN)[index % 8], *at, rng)
    return solids


def open_ground(lens=PINHOLE):
    return np.full((lens.height, lens.width), GROUND, np.uint8)


@pytest.fixture(scope='module', params=LENSES)
def optics(request):
    lens = LENSES[request.param]
    return Renderer(ring(), lens), Scanner(lens)


@pytest.mark.parametrize('mount', MOUNTS.values(), ids=MOUNTS)
def test_ranges_within_5_m_are_right_to_3_percent_or_one_pixel_row(optics, mount):
    renderer, scanner = optics
    scan = scanner.scan(renderer.render(POSE, mount)[1], mount, 5.5)
    seen = np.flatnonzero(np.isinf(scan.view.clear))[3:-3]
    # A beam reports the nearest thing in its own width, and one pixel more to either side.
    width = ANGLE_STEP / 2 + 1.5 * max(1 / scanner.lens.fx, 1 / 480)
    bearings = (BEARINGS[seen, None] + np.linspace(-width, width, 5)).ravel()
    truth = true_ranges(ring(), POSE, mount, bearings, 5.5).reshape(-1, 5)
    least, middle = truth.min(axis=1), truth[:, 2]
    ranges = scan.ranges[seen]

    def tolerance(r):
        return np.maximum(0.03 * r, (r**2 + mount.height**2) / mount.height / scanner.lens.fy)

    within = middle <= 5
    assert within.sum() > 30
    assert (ranges[within] <= (middle + tolerance(middle))[within]).all()
    blocked = np.isfinite(least)
    assert (ranges[blocked] >= least[blocked] - tolerance(least[blocked])).all()
    assert (ranges[~blocked] >= 5.5 - tolerance(5.5)).all()


def test_open_ground_is_infinite_in_view_and_nan_outside():
    ranges = Scanner(PINHOLE).scan(open_ground(), Mount(0.6), 4.0).ranges
    assert np.isposinf(ranges[np.abs(BEARINGS) < math.radians(39.5)]).all()
    assert np.isnan(ranges[np.abs(BEARINGS) > math.radians(40.1)]).all()


def test_the_blind_distance_is_where_the_bottom_row_meets_the_ground():
    view = Scanner(PINHOLE).view(Mount(0.6), 4.0)
    assert view.range_min == pytest.approx(0.6 * PINHOLE.fy / 240, rel=0.01)
    assert view.blind == pytest.approx(view.range_min / math.cos(math.radians(40)), rel=0.02)


def test_a_beam_that_leaves_by_the_side_of_the_image_is_not_called_clear():
    scan = Scanner(PINHOLE).scan(open_ground(), Mount(0.6, pitch=0.5), 4.0)
    leaves = (scan.view.near < 1) & (scan.view.far < 4.0)
    assert leaves.sum() > 10
    assert np.isnan(scan.ranges[leaves]).all()


@pytest.mark.parametrize('value', [OBSTACLE, UNKNOWN])
def test_obstacle_and_unknown_both_end_the_ground(value):
    mask = open_ground()
    mask[:340] = value
    ranges = Scanner(PINHOLE).scan(mask, Mount(0.6), 4.0).ranges
    assert ranges[AHEAD] == pytest.approx(0.6 * PINHOLE.fy / 100, rel=0.005)


def test_lone_wrong_pixels_change_nothing():
    mask, scanner = open_ground(), Scanner(PINHOLE)
    clean = scanner.scan(mask, MOUNT, 4.0).ranges
    mask[4::5, ::7] = OBSTACLE
    np.testing.assert_array_equal(scanner.scan(mask, MOUNT, 4.0).ranges, clean)


@pytest.mark.parametrize('y', np.linspace(-1, 1, 7))
def test_a_post_of_1_cm_at_3_m_is_seen(y):
    post = Solid('cylinder', 'post', 3.0, y, 0.3, 0.005, 0.3)
    mask = Renderer([post], PINHOLE).render(Pose(), MOUNT)[1]
    ranges = Scanner(PINHOLE).scan(mask, MOUNT, 4.0).ranges
    assert np.nanmin(ranges) == pytest.approx(math.hypot(3, y), rel=0.04)
    assert np.isfinite(ranges).sum() <= 3


def test_an_obstacle_that_reaches_into_the_blind_zone_covers_its_beams():
    mask = open_ground()
    mask[:, 250:390] = OBSTACLE
    scan = Scanner(PINHOLE).scan(mask, MOUNT, 4.0)
    assert scan.covered[AHEAD - 15 : AHEAD + 15].all() and scan.tall[AHEAD] and not scan.blind
    assert np.isposinf(scan.ranges[AHEAD + 60])


@pytest.mark.parametrize('mount', [*MOUNTS.values(), Mount(1.0, pitch=math.pi / 2)])
@pytest.mark.parametrize('body', ['', '[[0.1, 1], [0.4, 0.8], [0.7, 0.83], [0.9, 1]]'])
@pytest.mark.parametrize('name', ['small', 'fisheye'])
def test_a_mask_with_no_ground_is_contact_on_every_beam_in_view(name, body, mount):
    lens = LENSES[name]
    sighting = Scanner(lens, body).scan(open_ground(lens) * UNKNOWN, mount, 4.0)
    scan = LocalMap(sighting.view.range_max).add(sighting, 0)
    assert sighting.blind and not np.isinf(scan.ranges).any()
    assert np.isfinite(scan.ranges).sum() > 80
    assert np.nanmax(scan.ranges) == np.float32(CONTACT) == np.float32(scan.range_min)


def test_the_body_is_no_obstacle_and_lengthens_the_blind_zone():
    body = '[[0.2, 1], [0.35, 0.8], [0.65, 0.8], [0.8, 1]]'
    mask = open_ground() * ~body_mask(body, (480, 640))
    scan = Scanner(PINHOLE, body).scan(mask, MOUNT, 4.0)
    assert np.isposinf(scan.ranges[AHEAD - 70 : AHEAD + 70]).all()
    assert scan.view.near[AHEAD] > 1.3 * Scanner(PINHOLE).view(MOUNT, 4.0).near[AHEAD]


def test_ground_hidden_by_the_body_is_not_called_clear():
    body = '[[0.6, 0.5], [0.8, 0.5], [0.8, 0.7], [0.6, 0.7]]'
    ranges = Scanner(PINHOLE, body).scan(open_ground(), MOUNT, 4.0).ranges
    assert np.isnan(ranges[AHEAD - 40]) and np.isposinf(ranges[AHEAD + 40])


@pytest.mark.parametrize('pitch', [0.9, math.pi / 2])
def test_range_max_is_cut_to_what_a_steep_camera_sees(pitch):
    scan = Scanner(PINHOLE).scan(open_ground(), Mount(1.0, pitch=pitch), 7.0)
    top = 1 / math.tan(pitch - math.atan(240 / PINHOLE.fy))
    assert 0.9 * top < scan.view.range_max < top
    assert np.isposinf(scan.ranges[AHEAD - 40 : AHEAD + 40]).all()


@pytest.mark.parametrize('pitch', [-0.5, -math.pi / 2])
def test_a_camera_that_sees_no_ground_is_refused(pitch):
    with pytest.raises(InputError, match='sees no ground'):
        Scanner(PINHOLE).scan(open_ground(), Mount(0.6, pitch=pitch), 4.0)


def test_a_body_over_the_whole_image_is_refused():
    with pytest.raises(InputError, match='sees no ground'):
        Scanner(PINHOLE, '[[0, 0], [1, 0], [1, 1], [0, 1]]').scan(open_ground(), MOUNT, 4.0)


def test_the_scan_follows_a_mount_that_changes_with_every_frame():
    wall = Solid('box', 'crate', 3.5, 0, 0.5, 1.0, 0.5)
    renderer, scanner = Renderer([wall], PINHOLE), Scanner(PINHOLE)
    for pitch in 0.1, 0.3, 0.2:
        mount = dataclasses.replace(MOUNT, pitch=pitch)
        scan = scanner.scan(renderer.render(Pose(), mount)[1], mount, 4.0)
        assert scan.ranges[AHEAD] == pytest.approx(2.5, rel=0.01)


@pytest.mark.parametrize('height', [0.1, 0.3, 1.5])
def test_2_degrees_of_pitch_stretch_the_default_range_max_by_a_third(height):
    reach = default_range_max(height)
    stretched = height / math.tan(math.atan(height / reach) - math.radians(2))
    assert stretched == pytest.approx(reach * 4 / 3)


def test_an_obstacle_over_an_origin_that_is_in_view_is_contact():
    mask, scanner, down = open_ground(), Scanner(PINHOLE), Mount(1.0, pitch=math.pi / 2)
    assert np.isposinf(scanner.scan(mask, down, 4.0).ranges[AHEAD])
    mask[200:280, 280:360] = OBSTACLE
    assert (LocalMap(4.0).add(scanner.scan(mask, down, 4.0), 0).ranges == np.float32(CONTACT)).any()


def test_a_speck_of_2_cm_is_noise_and_a_stone_of_6_cm_is_not():
    scanner = Scanner(PINHOLE)
    for radius, seen in (0.01, False), (0.03, True):
        stone = Solid('ball', 'stone', 1.0, 0, radius, radius, radius)
        mask = Renderer([stone], PINHOLE).render(Pose(), MOUNT)[1]
        assert (mask[300:] == OBSTACLE).sum() > 30
        assert np.isfinite(scanner.scan(mask, MOUNT, 4.0).ranges).any() == seen


@pytest.mark.parametrize('seed', range(40))
def test_no_beam_passes_a_pixel_that_is_not_ground_or_leaves_the_image(seed):
    """The literal scan projects every pixel, for any mount, lens and mask."""
    rng = np.random.default_rng(seed)
    lens = LENSES[rng.choice(['pinhole', 'small', 'plumb_bob', 'fisheye'])]
    mount = Mount(*rng.uniform((0.2, -0.1, -3, -3, -0.3, -0.3), (1.5, 1.5, 3, 3, 0.3, 0.3)))
    mask, reach = open_ground(lens), default_range_max(mount.height)
    for centre in rng.uniform(0, mask.shape[::-1], (4, 2)).astype(int).tolist():
        cv2.circle(mask, centre, lens.width // 8, int(rng.choice([UNKNOWN, OBSTACLE])), -1)
    scan = Scanner(lens).scan(mask, mount, reach)
    finite = scan.ranges[np.isfinite(scan.ranges)]
    assert not np.isnan(scan.ranges).all()
    assert (finite >= 0.98 * scan.view.near.min()).all() and (finite < scan.view.range_max).all()

    rays = lens.rays() @ mount.rotation.T
    x, y, z = rays[(rays[..., 2] < 0) & (mask != GROUND)].T
    points = complex(mount.x, mount.y) - (x + 1j * y) * mount.height / z
    points = points[(np.abs(points) < 0.97 * scan.view.range_max) & (np.abs(points) > 0.1)]
    beams = np.rint((np.angle(points) - BEARINGS[0]) / ANGLE_STEP).astype(int) % BEAMS
    assert (scan.ranges[beams] <= np.abs(points) * 1.03 + 0.01).all()

    local = LocalMap(reach)
    grid, cells = local.grid, local.draw(local.add(scan, 0))
    y, x = (np.array(np.nonzero(cells == 0)) + 0.5) * grid.resolution - grid.half
    free = np.column_stack([x - mount.x, y - mount.y, np.full_like(x, -mount.height)])
    if len(free) and lens.model == 'plumb_bob' and not lens.distortion:
        right, down, forward = (free @ mount.rotation).T
        assert (np.abs(right / forward) * lens.fx < 0.52 * lens.width).all()
        assert (np.abs(down / forward) * lens.fy < 0.52 * lens.height).all()
