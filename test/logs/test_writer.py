import dataclasses
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.logs import assert_same_frames, assert_same_geometry, small_frames, write_lagr

from terrain_al.frame import Origin
from terrain_al.geometry.mount import Mount
from terrain_al.images.decoding import decode_image
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog

pytest.importorskip('rosbags')
from terrain_al.logs.writer import write_bag


@pytest.mark.parametrize('stamps', [[None] * 3, [0] * 3, [9 * 10**9, 5, 9 * 10**9]])
def test_frames_keep_their_order_and_masks_whatever_their_stamps(tmp_path, stamps):
    frames = [
        dataclasses.replace(
            frame, origin=Origin(stamp_ns=stamp), truth=None if i == 1 else frame.truth
        )
        for i, (frame, stamp) in enumerate(zip(small_frames(), stamps, strict=True))
    ]
    assert write_bag(frames, tmp_path, 4.0) == 3
    log = open_log(tmp_path)
    assert (len(log), log.labelled, log.rate) == (3, True, 4.0)
    assert_same_frames(log, frames)
    made_up = [1_000_000_000, 1_250_000_000, 1_500_000_000]
    assert [frame.stamp_ns for frame in log] == (made_up if None in stamps else stamps)


@pytest.mark.parametrize('stamp', [None, 0])
def test_the_calibration_mount_pose_and_tilt_are_carried(tmp_path, stamp):
    frames = [
        dataclasses.replace(
            frame,
            origin=Origin(stamp_ns=stamp),
            lens=dataclasses.replace(frame.lens, distortion=(-0.1, 0.02, 0, 0, 0)),
            mount=Mount(0.6, 0.1 * i, 0.05, -0.3, 0.2, 0.1),
            tilt=(0.02 * i, -0.1),
        )
        for i, frame in enumerate(WorldLog(frames=3, size=(64, 48)))
    ]
    write_bag(frames, tmp_path, 10.0)
    for found, expected in zip(open_log(tmp_path), frames, strict=True):
        assert_same_geometry(found, expected)


def test_a_rectified_frame_looks_the_same_way_on_its_raw_topic(tmp_path):
    [frame] = WorldLog(frames=1, size=(64, 48))
    turn = tuple(Rotation.from_rotvec([0.05, -0.03, 0.02]).as_matrix().ravel())
    frame = dataclasses.replace(frame, lens=dataclasses.replace(frame.lens, rectification=turn))
    write_bag([frame], tmp_path, 10.0)
    rays = [each.lens.rays(8) @ each.mount.rotation.T for each in (frame, *open_log(tmp_path))]
    assert rays[1] == pytest.approx(rays[0], abs=1e-6)


def test_uneven_frames_are_recorded_at_their_stamps_while_those_rise(tmp_path):
    seconds = [5, 6, 9, 2, 5000]
    frames = [
        dataclasses.replace(frame, origin=Origin(stamp_ns=second * 10**9), truth=None)
        for frame, second in zip(small_frames(5), seconds, strict=True)
    ]
    write_bag(frames, tmp_path, 2.0, even=False)
    with closing(sqlite3.connect(tmp_path / 'frames.db3')) as database:
        times = database.execute('SELECT timestamp / 1e9 FROM messages').fetchall()
    assert [time for (time,) in times] == [5, 6, 9, 9.5, 10]


def test_the_metadata_has_what_humble_and_jazzy_parse(tmp_path):
    from ruamel.yaml import YAML

    write_bag(small_frames(), tmp_path, 10.0)
    metadata = YAML(typ='safe').load(tmp_path / 'metadata.yaml')['rosbag2_bagfile_information']
    assert (metadata['version'], metadata['storage_identifier']) == (8, 'sqlite3')
    assert (tmp_path / metadata['relative_file_paths'][0]).is_file()
    for topic in metadata['topics_with_message_count']:
        assert topic['topic_metadata']['offered_qos_profiles'] == ''


def test_ros_itself_deserialises_the_messages(tmp_path):
    serialization = pytest.importorskip('rclpy.serialization')
    from sensor_msgs.msg import Image

    [frame] = small_frames(1)
    write_bag([frame], tmp_path, 10.0)
    with closing(sqlite3.connect(tmp_path / 'frames.db3')) as database:
        rows = database.execute('SELECT data FROM messages ORDER BY timestamp').fetchall()
    mask, image = (serialization.deserialize_message(data, Image) for (data,) in rows)
    assert np.array_equal(decode_image(image), frame.bgr)
    assert (mask.encoding, bytes(mask.data)) == ('mono8', frame.truth.tobytes())


def test_the_park_reads_the_same_as_lagr_files_and_as_their_bag(data, tmp_path):
    park = open_log(data / 'ycor' / 'park')
    lagr = open_log(write_lagr(tmp_path / 'lagr', park))
    (tmp_path / 'bag').mkdir()
    write_bag(lagr, tmp_path / 'bag', 10.0)
    expected = [dataclasses.replace(frame, truth=frame.truth % 3) for frame in park]  # No sky.
    assert_same_frames(lagr, expected)
    assert_same_frames(open_log(tmp_path / 'bag'), expected)
