import math
from dataclasses import astuple

import pytest
from scipy.spatial.transform import Rotation
from support.cameras import encoded, raw_message
from support.logs import BAG_KINDS, header, record_bag, small_frames

from terrain_al.logs.messages import CAMERA_INFO, IMU, ODOMETRY, TF
from terrain_al.logs.reader import open_log

PIXELS = [frame.bgr for frame in small_frames()]  # At 0, 0.05 and 0.1 s.
OPTICAL = {'yaw': -math.pi / 2, 'roll': -math.pi / 2}


def quaternion(yaw=0.0, pitch=0.0, roll=0.0):
    return dict(zip('xyzw', Rotation.from_euler('ZYX', [yaw, pitch, roll]).as_quat(), strict=True))


def info(seconds, topic='/front/camera_info', focal=50, **changes):
    fields = {
        'header': header(seconds),
        'width': 64,
        'height': 48,
        'distortion_model': 'plumb_bob',
        'd': [-0.1, 0, 0, 0, 0],
        'k': [focal, 0, 32, 0, focal, 24, 0, 0, 1],
        'p': [45, 0, 31, 0, 0, 45, 24, 0, 0, 0, 1, 0],
    }
    return topic, CAMERA_INFO, seconds, fields | changes


def link(parent, child, seconds=None, x=0.0, z=0.0, namespace='', **angles):
    transform = {'translation': {'x': x, 'z': z}, 'rotation': quaternion(**angles)}
    fields = {'header': header(seconds or 0, parent), 'child_frame_id': child}
    topic = namespace + ('/tf_static' if seconds is None else '/tf')
    return topic, TF, seconds or 0, {'transforms': [fields | {'transform': transform}]}


def odom(seconds, x, yaw=0.0, child='base_link', topic='/odom', stamp=None):
    pose = {'position': {'x': x, 'y': 2.0}, 'orientation': quaternion(yaw)}
    fields = {'header': header(seconds if stamp is None else stamp), 'child_frame_id': child}
    return topic, ODOMETRY, seconds, fields | {'pose': {'pose': pose}}


def imu(frame, topic='/imu/data', **fields):
    return topic, IMU, 0.05, {'header': header(0.05, frame), **fields}


@pytest.fixture
def read(tmp_path):
    def frames(*others, kind='mcap', topic='/front/image_raw', items=PIXELS):
        return list(open_log(record_bag(tmp_path / 'run', kind, {topic: items}, others)))

    return frames


@pytest.mark.parametrize('kind', BAG_KINDS)
def test_a_drive_gives_its_lens_mount_pose_and_tilt(read, kind, caplog):
    frames = read(
        info(30),
        info(0, '/rear/camera_info', focal=70),
        link('/base_footprint', 'base_link', z=0.1),
        link('base_link', 'head', 0, x=0.3, z=0.5, pitch=0.1),
        link('base_link', 'head', 0.2, x=0.3, z=0.5, pitch=0.3),
        link('head', '/camera', **OPTICAL),
        link('base_link', 'imu', yaw=math.pi / 2),
        odom(-0.1, 1.0, math.pi - 0.1, 'base_footprint'),
        odom(0.3, 3.0, -math.pi + 0.3, 'base_footprint'),
        imu('imu', '/imu/data_raw', orientation_covariance=[-1] + [0] * 8),
        imu('imu', orientation=quaternion(yaw=1, roll=0.2)),
        kind=kind,
    )
    last = frames[2]
    assert {(frame.lens.fx, frame.lens.distortion[0]) for frame in frames} == {(50, -0.1)}
    assert astuple(last.mount) == pytest.approx((0.6, 0.2, 0, 0, 0.3, 0))
    assert last.pose == pytest.approx((2.0, 2.0, -math.pi + 0.1))
    assert last.tilt == pytest.approx((0, 0.2))  # The IMU is mounted sideways.
    assert last.origin.frame_id == 'camera' and not caplog.text


def test_a_bag_of_frames_alone_has_none_of_them_and_no_warning(read, caplog):
    assert {(f.lens, f.mount, f.pose, f.tilt) for f in read()} == {(None,) * 4}
    assert not caplog.text


def test_a_compressed_rectified_image_takes_the_projection(read):
    frames = read(info(0), topic='front/image_rect/compressed', items=[*map(encoded, PIXELS)])
    assert (frames[0].lens.fx, frames[0].lens.cx, frames[0].lens.distortion) == (45, 31, ())


def test_a_calibration_holds_from_its_stamp_although_it_arrives_later(read):
    frames = read(info(0), info(0.07, focal=60, header=header(0.05)))
    assert [frame.lens.fx for frame in frames] == [50, 60, 60]


def test_a_robots_own_tf_and_odometry_are_taken_from_a_fleets(read, caplog):
    frames = read(
        link('base_link', 'camera', z=0.5, namespace='/b', **OPTICAL),
        link('base_link', 'camera', z=0.9, namespace='/c', **OPTICAL),
        odom(0, 1.0, topic='/a/odom'),
        odom(0, 2.0, topic='/b/odom'),
        odom(0, 3.0, topic='/b/odometry/filtered'),
        topic='/b/front/image_raw',
    )
    assert (frames[0].mount.height, frames[0].pose.x) == (0.5, 3.0)
    assert 'poses come from /b/odometry/filtered' in caplog.text


def test_a_link_that_never_moves_may_be_sent_rarely(read):
    frames = read(*(link('base_link', 'camera', s, z=0.5, **OPTICAL) for s in (5, 10)))
    assert [frame.mount.height for frame in frames] == [0.5] * 3


def test_odometry_that_starts_a_little_late_costs_only_the_first_poses(read, caplog):
    assert [frame.pose for frame in read(odom(0.18, 1.0))] == [None, None, (1, 2, 0)]
    assert not caplog.text


def test_stamps_that_start_again_are_not_mixed_with_the_earlier_ones(read):
    earlier = [odom(-5 + s, 50.0, stamp=s) for s in (0, 0.05, 3)]
    frames = read(*earlier, odom(-0.1, 0.0), odom(0.1, 2.0))
    assert [frame.pose.x for frame in frames] == pytest.approx([1, 1.5, 2])


def test_frames_with_no_stamps_are_matched_by_their_time_of_recording(read):
    items = [raw_message(bgr, 'bgr8') for bgr in PIXELS]
    for item in items:
        item.header = {}
    frames = read(odom(0, 0.0, stamp=-7), odom(0.1, 2.0, stamp=-7), items=items)
    assert [frame.pose.x for frame in frames] == pytest.approx([0, 1, 2])


@pytest.mark.parametrize(
    ('others', 'cause'),
    [
        ([info(0, focal=0)], 'without a lens: the camera is not calibrated'),
        ([info(0, width=128)], 'without a lens: camera_info describes a 128x48 image'),
        ([link('base_link', 'lidar')], "without a mount: TF does not link base_link to 'camera'"),
        ([link('camera', 'head'), link('head', 'camera')], 'TF does not link'),
        ([link('base_link', 'camera', z=math.nan)], 'skipped the TF of camera: it has a NaN'),
        ([odom(0, 0.0, stamp=100)], 'without a pose: /odom has no message within 100.0 s'),
        ([odom(-2, 0.0), odom(2, 1.0)], 'without a pose: /odom has no message within 2.0 s'),
        ([('/odom', ODOMETRY, 0, {})], 'on /odom: it has a NaN, or a quaternion'),
        ([('/odom', ODOMETRY, 0, b'\0\1\0\0')], 'on /odom: the message is not a valid nav_msgs'),
        ([imu('imu', orientation=quaternion())], 'without a tilt: TF does not link imu'),
    ],
)
def test_what_cannot_be_used_is_named_once_and_costs_no_frame(read, caplog, others, cause):
    assert [(f.lens, f.mount, f.pose, f.tilt) for f in read(*others)] == [(None,) * 4] * 3
    assert len(caplog.records) == 1 and cause in caplog.text
