"""Small logs of every kind, written as their own tools would write them."""

import cv2
import numpy as np
import pytest
from scipy.io import savemat
from support.cameras import encoded, gradients, raw_message

from terrain_al.logs.log import LogFrame

IMAGE, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
BAG_KINDS = ['ros1', 'mcap', 'sqlite3']


def small_frames(count=3):
    """Frames that differ, with all four mask values placed so that a flip or turn shows."""
    truth = np.zeros((48, 64), np.uint8)
    truth[30:], truth[10:30, :20], truth[:10] = 1, 2, 3
    return [
        LogFrame(gradients(64, 48) + np.uint8(8 * i), np.roll(truth, i, axis=1), f'frame{i}')
        for i in range(count)
    ]


def write_folder(folder, frames):
    for kind in ('images', 'masks'):
        (folder / kind).mkdir(parents=True)
    for frame in frames:
        (folder / 'images' / f'{frame.name}.png').write_bytes(encoded(frame.bgr))
        if frame.truth is not None:
            (folder / 'masks' / f'{frame.name}.png').write_bytes(encoded(frame.truth))
    return folder


def write_lagr(folder, frames, *, compress=False):
    folder.mkdir()
    for number, frame in enumerate(frames, 1):
        arrays = {'im_rgb': frame.bgr[..., ::-1].transpose(1, 0, 2)}
        if frame.truth is not None:
            arrays['manual_human_labeling_mask'] = np.uint8([2, 0, 1, 2])[frame.truth].T
        savemat(folder / f'frame{number:03}.mat', arrays, do_compression=compress)
    return folder


def write_video(path, frames, rate=15):
    height, width = frames[0].bgr.shape[:2]
    codec = cv2.VideoWriter_fourcc(*('MJPG' if path.suffix.lower() == '.avi' else 'mp4v'))
    video = cv2.VideoWriter(str(path), codec, rate, (width, height))
    for frame in frames:
        video.write(frame.bgr)
    video.release()
    return path


def record_bag(path, kind, topics):
    """Record at 20 Hz. `topics` maps a name to BGR frames, raw messages or compressed bytes."""
    pytest.importorskip('rosbags')
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    store = get_typestore(Stores.ROS1_NOETIC if kind == 'ros1' else Stores.ROS2_JAZZY)
    if kind == 'ros1':
        path = path.with_suffix('.bag')
        writer, serialize, seq = rosbag1.Writer(path), store.serialize_ros1, [0]
    else:
        plugin = rosbag2.StoragePlugin[kind.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        serialize, seq = store.serialize_cdr, []
    with writer:
        for topic, items in topics.items():
            name = COMPRESSED if isinstance(items[0], bytes) else IMAGE
            connection = writer.add_connection(topic, name, typestore=store)
            for i, item in enumerate(items):
                stamp = store.types['builtin_interfaces/msg/Time'](7, i * 50_000_000)
                header = store.types['std_msgs/msg/Header'](*seq, stamp, 'camera')
                message = store.types[name](header, **_fields(item))
                writer.write(connection, 9 * 10**9 + stamp.nanosec, serialize(message, name))
    return path


def assert_same_frames(found, expected):
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_array_equal(one.bgr, other.bgr)
        np.testing.assert_array_equal(one.truth, other.truth)


def _fields(item):
    if isinstance(item, np.ndarray):
        item = raw_message(item, 'rgb8', pad=1)
    fields = {'format': '', 'data': item} if isinstance(item, bytes) else vars(item)
    return fields | {'data': np.frombuffer(fields['data'], np.uint8)}
