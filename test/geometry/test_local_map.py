import math

import numpy as np
import pytest
from support.survey import EMPTY, LENS, MOUNT, Survey, box, ends, towards

from terrain_al.geometry.beams import BEARINGS, CONTACT, DIRECTIONS
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scanner import Scanner
from terrain_al.simulation.scene import Solid, person, wall

ANY_ROBOT = pytest.mark.parametrize(
    'options', [{'odometry': o, 'rate': r} for o in (True, False) for r in (5, 30)], ids=str
)
ROCK = box(1.5, height=0.1, side=0.2)


@ANY_ROBOT
@pytest.mark.parametrize('x', [0.4, 0.9, 2.0, 3.5])
def test_a_mark_of_one_frame_never_reaches_the_scan(options, x):
    survey = Survey(**options)
    for _ in range(3):
        assert not len(ends(survey.see(box(x, side=0.2))))
        assert not any(len(ends(survey.see())) for _ in range(3))


@ANY_ROBOT
def test_a_false_mark_does_not_pass_for_the_wall_behind_it_nor_hide_it(options):
    survey, behind = Survey(**options), wall(2.65, -3, 3)
    survey.see(*behind, frames=5)
    assert towards(survey.see(*behind, box(1.5))) == pytest.approx(2.5, rel=0.03)


@ANY_ROBOT
@pytest.mark.parametrize('velocity', [0, 2j, -2, 1.5 - 1.5j])
def test_a_real_thing_is_there_from_the_third_frame_moving_or_not(options, velocity):
    survey = Survey(**options)
    for frame in range(5):
        at = 2.6 - 0.6 * velocity.imag * survey.period * 5j + velocity * frame * survey.period
        scan = survey.see(Solid('cylinder', 'post', at.real, at.imag, 0.5, 0.03, 0.5))
        assert frame < 2 or abs(ends(scan) - at).min() < 0.1


@ANY_ROBOT
def test_a_thing_survives_a_frame_that_misses_it_and_goes_when_seen_to_be_gone(options):
    survey = Survey(**options)
    survey.see(box(2), frames=5)
    assert towards(survey.see()) == pytest.approx(2, rel=0.02)
    assert towards(survey.see(box(2))) == pytest.approx(2, rel=0.02)
    assert np.isposinf(towards(survey.see(frames=3))) and survey.cell(2.02, 0) == 0


def test_a_thing_that_is_seen_in_every_second_frame_counts():
    survey = Survey()
    scans = [survey.see(*[box(2)] * (frame % 2)) for frame in range(12)]
    assert all(towards(scan) < 2.1 for scan in scans[5:])


def test_a_frame_that_has_none_before_it_is_believed_at_once():
    assert towards(Survey(rate=1).see(box(2))) == pytest.approx(2, rel=0.02)


@ANY_ROBOT
def test_a_blind_frame_is_contact_at_once_and_leaves_no_trace(options):
    survey = Survey(**options, radius=0.3)
    survey.see(box(2), frames=3)
    scan = survey.show(np.zeros((240, 320), np.uint8))
    assert np.nanmax(scan.ranges) == pytest.approx(CONTACT) == scan.range_min
    assert len(ends(scan)) > 150 and survey.cell(1.5, 0) != 0 and scan.free is None
    assert np.nanmin(survey.see(box(2)).ranges) == pytest.approx(2, rel=0.02)


@pytest.mark.parametrize('start', [Pose(), Pose(512345.6, -5432109.8, 2.5)])
@pytest.mark.parametrize('mount', [MOUNT, Mount(1.0, 0.2, x=0.2)])
def test_a_low_thing_stays_in_the_blind_zone_until_it_is_seen_to_be_gone(start, mount):
    survey, rock = Survey(mount=mount), box(2.0, height=0.1, side=0.2)

    def see(*solids, **motion):  # The world is rendered near its origin, wherever odometry's is.
        at = survey.pose.place(Mount(0, x=motion.get('ahead', 0)))
        survey.pose = Pose(at.x, at.y, start.heading)
        return survey.show(EMPTY.render(start.towards(survey.pose), mount, passing=solids)[1])

    survey.pose = start
    for _ in range(17):
        see(rock, ahead=0.1)
    assert all(towards(see(rock)) == pytest.approx(0.3, abs=0.03) for _ in range(30))
    assert survey.scan.free[360] < towards(survey.scan)
    for _ in range(14):
        see(ahead=-0.1)
    assert not len(ends(survey.scan))


def test_a_passer_by_does_not_take_a_low_thing_away():
    survey = Survey()
    survey.see(ROCK, frames=12, ahead=0.1)
    survey.see(ROCK, *person(0.6, 0.1), frames=10)
    assert towards(survey.see(ROCK, frames=10)) == pytest.approx(0.3, abs=0.03)


def test_a_person_who_leaves_the_blind_zone_leaves_the_scan():
    survey = Survey(radius=0.25)
    survey.see(*person(1.55, 0), frames=11, ahead=0.1)
    assert abs(ends(survey.scan)).min() == pytest.approx(0.39, abs=0.03)
    assert not len(ends(survey.see(frames=3))) and survey.scan.free[340:380].min() > 1


def test_a_thing_stays_where_it_is_when_the_robot_turns_away():
    survey = Survey()
    survey.see(box(2), frames=5)
    scan = survey.see(box(2), frames=20, turn=0.1)
    assert towards(scan, -2) == pytest.approx(2, rel=0.02) and math.isnan(towards(scan, -1.5))
    at = 2.01 * np.exp(-2j)
    assert survey.cell(at.real, at.imag) == 100 and survey.cell(at.real / 2, at.imag / 2) == 0


def test_what_is_remembered_does_not_wear_away_as_the_robot_moves():
    survey = Survey()
    survey.see(box(2), frames=5)
    survey.see(box(2), frames=25, turn=0.1)
    for step in range(100):
        scan = survey.see(turn=0.037 * (-1) ** (step // 7))
    face = np.abs(BEARINGS + survey.pose.heading) < 0.09
    np.testing.assert_allclose(scan.ranges[face], 2, rtol=0.03)


def test_a_thing_stays_where_it_is_when_the_robot_drives_past():
    survey = Survey()
    scan = survey.see(box(2.5, 1), frames=26, ahead=0.1)
    assert abs(ends(scan) - (-0.1 + 0.8j)).min() < 0.05


@pytest.mark.parametrize('odometry', [True, False])
def test_a_thing_whose_foot_was_never_seen_is_right_in_front_until_it_leaves(odometry):
    survey = Survey(odometry=odometry, mount=Mount(1.0, 0.2), radius=0.25)
    scan = survey.see(*person(0.8, 0.1), frames=3)
    assert 0.3 < towards(scan) < 0.5 and np.isposinf(towards(scan, -0.5))
    assert not len(ends(survey.see(frames=3)))
    assert not odometry or survey.scan.free[360] > 1  # So that a costmap forgets it too.


def test_the_posts_of_a_gate_stay_aside_while_they_cover_the_bottom_of_the_frame():
    survey = Survey(mount=Mount(1.0, 0.2, x=0.15), radius=0.25)
    gate = wall(3, 0.45, 3) + wall(3, -0.45, -3)
    for _ in range(30):
        assert (abs(ends(survey.see(*gate, ahead=0.1)).imag) > 0.35).all()


@pytest.mark.parametrize(
    ('pose', 'seconds'), [(Pose(2, 0), 0), (Pose(0, 0, 1.5), 0), (None, -5), (None, 60)]
)
def test_a_jump_in_odometry_or_time_starts_the_map_afresh(pose, seconds):
    survey = Survey()
    survey.see(box(2), frames=5)
    assert len(ends(survey.see(box(2), frames=12, turn=0.1)))
    survey.pose = Pose(*np.add(survey.pose, pose or 0))
    survey.seconds += seconds
    assert not len(ends(survey.see())) and survey.cell(0.5, -1.3) == -1


@pytest.mark.parametrize('seed', range(6))
def test_no_beam_clears_ground_that_was_never_seen(seed):
    """The literal test asks of each point on a beam whether some frame's pixel showed it."""
    rng = np.random.default_rng(seed)
    mount = Mount(
        *rng.uniform((0.3, 0.1, -0.1, -0.3, 0, -0.2), (1, 0.5, 0.1, 0.3, 0.6, 0.2)).tolist()
    )
    survey, poses = Survey(mount=mount, radius=0.25), [Pose()]
    solids = [box(*at) for at in rng.uniform((2, -2), (4, 2), (4, 2)).tolist()]
    for _ in range(8):
        survey.see(*solids, ahead=0.1, turn=rng.uniform(-0.1, 0.3))
        poses.append(survey.pose)

    def seen(points):
        found = np.zeros(len(points), bool)
        for pose in poses:
            camera = pose.place(mount)
            rays = np.c_[
                points.real - camera.x, points.imag - camera.y, 0 * points.real - mount.height
            ]
            right, down, forward = (rays @ camera.rotation).T
            found |= (abs(right) * LENS.fx < 160 * forward) & (abs(down) * LENS.fy < 120 * forward)
            found |= abs(points - complex(pose.x, pose.y)) < 0.25
        return found

    scan, blind = survey.scan, Scanner(LENS).view(mount, survey.scan.range_max).blind
    cell, here = survey.surveyor.map.grid.resolution, complex(*survey.pose[:2])
    for ranges, start in (scan.ranges, blind), (scan.free, 0):
        steps = np.arange(start, scan.range_max, 0.05)
        cleared = steps < np.minimum(ranges, scan.range_max)[:, None] - 2 * cell
        points = here + (DIRECTIONS[:, None] * steps)[cleared] * np.exp(1j * survey.pose.heading)
        within_a_cell = [seen(points + 1.5 * cell * side) for side in (1, -1, 1j, -1j, 0)]
        assert len(points) > 500 and np.any(within_a_cell, axis=0).all()


def test_open_ground_is_infinite_in_view_and_nan_outside():
    ranges = Survey(mount=Mount(0.6)).scan.ranges
    assert np.isposinf(ranges[np.abs(BEARINGS) < math.radians(39.5)]).all()
    assert np.isnan(ranges[np.abs(BEARINGS) > math.radians(40.1)]).all()


def test_no_mark_is_reported_inside_the_robot_and_none_is_kept_under_it():
    survey = Survey(radius=0.25)
    scan = survey.see(ROCK, frames=40, ahead=0.0313)
    assert np.nanmin(scan.ranges) == pytest.approx(0.27) == scan.range_min
    assert not len(ends(survey.see(frames=5, ahead=0.1)))


def test_the_map_stays_small_however_long_the_robot_stands_and_turns():
    survey, ring = Survey(), wall(2, -3, 3) + wall(-2, -3, 3)
    early = len(survey.see(*ring, frames=63, turn=0.1).marks)
    assert len(survey.see(*ring, frames=189, turn=0.1).marks) < 1.5 * early


@pytest.mark.parametrize('odometry', [True, False])
@pytest.mark.parametrize('mount', [MOUNT, Mount(1.0, 0.2, x=0.3)])
def test_a_robot_that_starts_between_two_hedges_has_a_free_lane(odometry, mount):
    survey = Survey(odometry=odometry, mount=mount, radius=0.25)
    hedges = [box(x, y, side=0.3) for x in np.arange(-0.3, 6, 0.3).tolist() for y in (-0.6, 0.6)]
    survey.seconds -= 50
    for step in range(20):
        assert (abs(ends(survey.see(*hedges, ahead=0.1 * (step > 5))).imag) > 0.4).all()


def near_the_robot(scan):
    return np.count_nonzero(abs(scan.marks) < 0.6)


def test_a_speck_on_the_bottom_edge_does_not_fill_the_blind_zone():
    survey, mask = Survey(radius=0.25), EMPTY.render(Pose(), MOUNT)[1].copy()
    mask[-8:, 150:160] = 2
    assert not any(near_the_robot(survey.show(mask)) for _ in range(10))


def test_one_false_frame_beside_a_lasting_mark_does_not_fill_the_blind_zone():
    survey, mask = Survey(radius=0.25), EMPTY.render(Pose(), MOUNT)[1].copy()
    mask[-8:, 150:160] = 2
    for _ in range(5):
        survey.show(mask)
    assert not near_the_robot(survey.see(box(0.5, side=0.6)))
    assert near_the_robot(survey.see(box(0.5, side=0.6), frames=2))


def test_a_parked_robot_opens_its_blind_zone_only_for_a_near_mark_that_has_gone():
    survey = Survey(radius=0.25)
    for x in 0.9, 0.92, 0.88, 0.9, 0.93:
        assert survey.see(box(x)).free[352:368].max() < 0.3
    free = survey.see(frames=3).free
    assert free[345:375].min() > 1 and free[290] < 0.3
