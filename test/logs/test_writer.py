import dataclasses
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from support.logs import assert_same_frames, small_frames, write_lagr

from terrain_al.frame import Origin
from terrain_al.images.decoding import decode_image
from terrain_al.logs.reader import open_log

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
