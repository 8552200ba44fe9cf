import gc
import shutil
import sqlite3
import struct
import tempfile
from contextlib import closing

import numpy as np
import pytest
from support.cameras import encoded, raw_message
from support.logs import BAG_KINDS, record_bag, small_frames

from terrain_al import InputError
from terrain_al.logs.reader import open_log

pytest.importorskip('rosbags')
PIXELS = [frame.bgr for frame in small_frames()]


def storage_of(bag):
    return bag if bag.is_file() else next(path for path in bag.iterdir() if path.suffix != '.yaml')


def pixels_of(log):
    return [frame.bgr for frame in log]


@pytest.mark.parametrize('kind', BAG_KINDS)
@pytest.mark.parametrize('items', [PIXELS, [*map(encoded, PIXELS)]], ids=['raw', 'compressed'])
def test_every_kind_of_bag_is_read_as_a_folder_or_a_file(tmp_path, kind, items):
    bag = record_bag(tmp_path / 'run', kind, {'/camera': items})
    for path in bag, storage_of(bag):
        log = open_log(path)
        assert (log.name, len(log), log.labelled, log.rate) == ('run', 3, False, 20)
        assert np.array_equal(pixels_of(log), PIXELS)
        assert [frame.stamp_ns for frame in log] == [7_000_000_000, 7_050_000_000, 7_100_000_000]


@pytest.mark.parametrize('kind', BAG_KINDS)
def test_any_name_will_do(tmp_path, kind):
    storage = storage_of(record_bag(tmp_path / 'run', kind, {'/camera': PIXELS}))
    path = storage.rename(tmp_path / f'été #2 100%25?{storage.suffix.upper()}')
    assert np.array_equal(pixels_of(open_log(path)), PIXELS)


@pytest.mark.parametrize('kind', BAG_KINDS)
def test_a_folder_of_parts_without_metadata_is_one_log(tmp_path, kind):
    (tmp_path / 'split').mkdir()
    for number, part in (10, PIXELS[2:]), (2, PIXELS[:2]):
        storage = storage_of(record_bag(tmp_path / f'run_{number}', kind, {'/camera': part}))
        storage.rename(tmp_path / 'split' / storage.name)
    assert np.array_equal(pixels_of(open_log(tmp_path / 'split')), PIXELS)


def test_a_humble_bag_without_type_definitions_is_read(tmp_path):
    bag = record_bag(tmp_path / 'run', 'sqlite3', {'/camera': PIXELS})
    with closing(sqlite3.connect(storage_of(bag))) as database:
        database.executescript('DROP TABLE message_definitions; UPDATE schema SET schema_version=3')
    assert np.array_equal(pixels_of(open_log(bag)), PIXELS)


def test_several_image_topics_are_listed_until_one_is_chosen(tmp_path):
    bag = record_bag(tmp_path / 'run', 'mcap', {'/left': PIXELS[:1], '/right': PIXELS[1:]})
    for topic, cause in (None, 'several image topics'), ('/rear', 'no image topic /rear'):
        with pytest.raises(InputError, match=f'{cause}: give --topic one of /left, /right'):
            open_log(bag, topic)
    assert np.array_equal(pixels_of(open_log(bag, 'right')), PIXELS[1:])


def test_a_bag_without_images_is_refused(tmp_path):
    with pytest.raises(InputError, match='no Image or CompressedImage'):
        open_log(record_bag(tmp_path / 'run', 'ros1', {}))


@pytest.mark.parametrize('kind', BAG_KINDS)
@pytest.mark.parametrize('kept', [0, 0.1, 0.5, 0.97])
def test_a_truncated_bag_is_named_with_its_repair(tmp_path, kind, kept):
    bag = record_bag(tmp_path / 'run', kind, {'/camera': PIXELS * 5})
    storage = storage_of(bag)
    storage.write_bytes(storage.read_bytes()[: int(kept * storage.stat().st_size)])
    for path in bag, storage:
        with pytest.raises(InputError, match=r'truncated or damaged .*(reindex|recover)'):
            list(open_log(path))


def test_a_damaged_length_is_not_taken_for_a_lack_of_memory(tmp_path):
    storage = storage_of(record_bag(tmp_path / 'run', 'mcap', {'/camera': PIXELS}))
    whole = storage.read_bytes()
    storage.write_bytes(whole[:9] + struct.pack('<Q', 2**60) + whole[17:])  # The first record's.
    with pytest.raises(InputError, match='truncated or damaged'):
        open_log(storage)


def test_a_corrupt_frame_is_skipped_with_a_warning(tmp_path, caplog):
    items = [encoded(PIXELS[0]), encoded(PIXELS[1])[:99], encoded(PIXELS[2])]
    log = open_log(record_bag(tmp_path / 'run', 'mcap', {'/camera': items}))
    assert [frame.name for frame in log] == ['000000', '000002']
    assert 'frame 1 of /camera: the image is truncated' in caplog.text


def test_a_depth_topic_is_refused_with_one_message(tmp_path, caplog):
    depth = raw_message(PIXELS[0], 'mono16')
    depth.encoding = '16UC1'
    with pytest.raises(InputError, match='depth image'):
        list(open_log(record_bag(tmp_path / 'run', 'mcap', {'/depth': [depth] * 40})))
    assert not caplog.text


@pytest.mark.parametrize(('name', 'end'), [('spot_raw', ''), ('spot_compressed', '/compressed')])
def test_a_real_robots_bags_are_read(data, name, end):
    bag = data / 'bags' / f'{name}.bag'
    for camera, shape, grey in [
        ('hand_color', (480, 640, 3), False),
        ('frontleft', (480, 640, 3), True),
        ('hand_mono', (171, 224, 3), True),
    ]:
        [bgr] = pixels_of(open_log(bag, f'/spot/camera/{camera}/image{end}'))
        assert bgr.shape == shape and bgr.any()
        assert (bgr == bgr[..., :1]).all() == grey
    with pytest.raises(InputError, match='depth image'):
        list(open_log(bag, f'/spot/depth/frontleft/image{end}'))


def compressed_bag(folder, kind, mode):
    from rosbags import rosbag2

    plugin = rosbag2.StoragePlugin[kind.upper()]
    writer = rosbag2.Writer(folder / 'small', version=8, storage_plugin=plugin)
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    with rosbag2.Reader(record_bag(folder / 'run', 'mcap', {'/camera': PIXELS})) as bag, writer:
        [old] = bag.connections
        new = writer.add_connection(old.topic, old.msgtype, msgdef=old.msgdef.data, rihs01='any')
        for _, time_ns, data in bag.messages():
            writer.write(new, time_ns, data)
    return folder / 'small'


@pytest.mark.parametrize('kind', ['mcap', 'sqlite3'])
@pytest.mark.parametrize('mode', ['FILE', 'MESSAGE'])
def test_a_compressed_bag_is_read_by_any_of_its_names(tmp_path, kind, mode):
    bag = compressed_bag(tmp_path, kind, mode)
    for path in bag, storage_of(bag):
        log = open_log(path)
        assert log.name == 'small' and np.array_equal(pixels_of(log), PIXELS)
    (bag / 'metadata.yaml').unlink()
    assert np.array_equal(pixels_of(open_log(bag)), PIXELS)


def test_a_half_compressed_file_is_damaged_unless_its_original_is_still_there(tmp_path):
    bag = compressed_bag(tmp_path, 'sqlite3', 'FILE')
    packed = storage_of(bag)
    packed.write_bytes(packed.read_bytes()[:-50])
    with pytest.raises(InputError, match=r'truncated or damaged .*zstd -d'):
        open_log(packed)
    (bag / 'metadata.yaml').unlink()
    storage_of(record_bag(tmp_path / 'a', 'sqlite3', {'/a': PIXELS})).rename(packed.with_suffix(''))
    assert np.array_equal(pixels_of(open_log(bag)), PIXELS)


@pytest.mark.parametrize('metadata', [False, True])
def test_a_killed_recorders_last_frames_are_read_from_a_copy(tmp_path, monkeypatch, metadata):
    live = record_bag(tmp_path / 'live', 'sqlite3', {'/camera': PIXELS})
    with closing(sqlite3.connect(storage_of(live), isolation_level=None)) as database:
        database.execute('PRAGMA journal_mode = WAL')
        database.execute(
            'INSERT INTO messages (topic_id, timestamp, data) '
            'SELECT topic_id, timestamp + 150000000, data FROM messages'
        )
        bag = shutil.copytree(live, tmp_path / 'killed #1?')
    if not metadata:
        (bag / 'metadata.yaml').unlink()
    before = {path: path.read_bytes() for path in bag.iterdir()}
    monkeypatch.setattr(tempfile, 'tempdir', tempfile.mkdtemp(dir=tmp_path))
    for path in bag, bag / 'live.db3':
        assert len(open_log(path)) == 6
        assert np.array_equal(pixels_of(open_log(path)), PIXELS * 2)
    assert before == {path: path.read_bytes() for path in bag.iterdir()}
    gc.collect()
    assert not list(tmp_path.glob('tmp*/*'))


def test_an_unfinished_last_part_is_named(tmp_path, caplog):
    record_bag(tmp_path / 'run_0', 'ros1', {'/camera': PIXELS})
    (tmp_path / 'run_1.bag.active').touch()
    assert len(open_log(tmp_path)) == 3
    assert 'run_1.bag.active is an unfinished bag' in caplog.text


def test_the_field_that_the_realsense_sdk_adds_to_an_image_is_ignored(tmp_path):
    from rosbags import rosbag1

    with rosbag1.Reader(record_bag(tmp_path / 'run', 'ros1', {'/camera': PIXELS})) as bag:
        longer = [
            (old.topic, old.msgtype, i, bytes(data) + struct.pack('<f', 0.001))
            for i, (old, _, data) in enumerate(bag.messages())
        ]
    assert np.array_equal(
        pixels_of(open_log(record_bag(tmp_path / 'sdk', 'ros1', {}, longer))), PIXELS
    )


PACKET = b'\0\0\0\1\x67' + bytes(300)


@pytest.mark.parametrize(
    ('kind', 'content', 'codec'),
    [
        ('sensor_msgs/msg/CompressedImage', {'format': 'h264', 'data': [*PACKET]}, 'H.264'),
        ('sensor_msgs/msg/CompressedImage', {'format': 'vp9', 'data': [1, 2]}, 'VP9'),
        ('sensor_msgs/msg/CompressedImage', {'data': [*PACKET]}, 'H.264 or H.265'),
        ('ffmpeg_image_transport_msgs/msg/FFMPEGPacket', bytes(30) + b'libx264' + PACKET, 'H.264'),
        ('ffmpeg_image_transport_msgs/msg/FFMPEGPacket', b'hevc_nvenc' + PACKET, 'H.265'),
        ('foxglove_msgs/msg/CompressedVideo', PACKET + b'h264\0', 'H.264'),
        ('theora_image_transport/msg/Packet', bytes(30), 'Theora'),
    ],
    ids=range(7),
)
def test_video_packets_are_refused_with_their_codec(tmp_path, kind, content, codec):
    video = [('/video', kind, 0, content)]
    alone = record_bag(tmp_path / 'alone', 'mcap', {}, video)
    beside = record_bag(tmp_path / 'beside', 'mcap', {'/camera': PIXELS}, video)
    for log in (alone, None), (beside, '/video'):
        with pytest.raises(InputError, match=f'carries {codec} video.*republish'):
            list(open_log(*log))
    assert len(open_log(beside, '/camera')) == 3


@pytest.mark.parametrize(
    ('name', 'count'),
    [('realsense_viewer.bag', 3), ('message_zstd/message_zstd.db3', 3), ('killed_recorder', 5)],
)
def test_other_recorders_files_give_all_their_frames(data, name, count):
    log = open_log(data / 'cases' / name)
    assert len(log) == len(list(log)) == count
