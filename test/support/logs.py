"""Small logs of every kind, written as their own tools would write them."""

import io
from dataclasses import astuple

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from support.cameras import encoded, gradients, raw_message

from terrain_al.logs.log import LogFrame
from terrain_al.logs.messages import COMPRESSED, IMAGE

BAG_KINDS = ['ros1', 'mcap', 'sqlite3']


def small_frames(count=3):
    """Frames that differ, with all four mask values placed so that a flip or turn shows."""
    truth = np.zeros((48, 64), np.uint8)
    truth[30:], truth[10:30, :20], truth[:10] = 1, 2, 3
    return [
        LogFrame(gradients(64, 48) + np.uint8(8 * i), np.roll(truth, i, axis=1), f'frame{i}')
        for i in range(count)
    ]


def with_palette(indices, colours, **options):
    picture, stream = Image.fromarray(indices), io.BytesIO()
    picture.putpalette(np.ravel(colours).tolist())
    picture.save(stream, 'PNG', **options)
    return stream.getvalue()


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


def record_bag(path, kind, topics, others=()):
    """Record at 20 Hz. `topics` maps a name to BGR frames, raw messages or compressed bytes.

    `others` lists (topic, type, seconds after the first frame, fields that are not zero).
    """
    pytest.importorskip('rosbags')
    from rosbags import rosbag1, rosbag2

    from terrain_al.logs.storage import typestore

    store = typestore(ros1=kind == 'ros1')
    if kind == 'ros1':
        path = path.with_suffix('.bag')
        writer, serialize = rosbag1.Writer(path), store.serialize_ros1
    else:
        plugin = rosbag2.StoragePlugin[kind.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        serialize = store.serialize_cdr
    frames = [
        (topic, COMPRESSED if isinstance(item, bytes) else IMAGE, i / 20, _fields(item, i / 20))
        for topic, items in topics.items()
        for i, item in enumerate(items)
    ]
    connections = {}
    with writer:
        for topic, name, seconds, fields in [*frames, *others]:
            if topic not in connections:
                foreign = {'msgdef': 'uint8[] data', 'md5sum' if kind == 'ros1' else 'rihs01': 'x'}
                how = {'typestore': store} if name in store.types else foreign
                connections[topic] = writer.add_connection(topic, name, **how)
            if not isinstance(fields, bytes):
                fields = serialize(_filled(store, name, fields), name)
            writer.write(connections[topic], round((9 + seconds) * 1e9), fields)
    return path


def header(seconds, frame_id='camera'):
    """Return the fields of a header, `seconds` after the first frame of `record_bag`."""
    sec, nanosec = divmod(round((7 + seconds) * 1e9), 10**9)
    return {'stamp': {'sec': sec, 'nanosec': nanosec}, 'frame_id': frame_id}


def assert_same_geometry(found, expected):
    assert found.lens.rays(8) == pytest.approx(expected.lens.rays(8), abs=1e-6)
    assert astuple(found.mount) == pytest.approx(astuple(expected.mount), abs=1e-6)
    assert (*found.pose, *found.tilt) == pytest.approx((*expected.pose, *expected.tilt), abs=1e-6)


def assert_same_frames(found, expected):
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_array_equal(one.bgr, other.bgr)
        np.testing.assert_array_equal(one.truth, other.truth)


def _fields(item, seconds):
    if isinstance(item, np.ndarray):
        item = raw_message(item, 'rgb8', pad=1)
    fields = {'data': item} if isinstance(item, bytes) else vars(item)
    return {'header': header(seconds)} | fields | {'data': np.frombuffer(fields['data'], np.uint8)}


def _filled(store, name, given):
    fields = {}
    for field, (node, detail) in store.fielddefs[name][1]:
        value = given.get(field.lower())  # ROS 1 spells a calibration's matrices in capitals.
        if node.name == 'NAME':
            value = _filled(store, detail, value or {})
        elif node.name == 'BASE':
            value = value or ('' if detail[0] == 'string' else 0)
        elif detail[0][0].name == 'NAME':
            value = [_filled(store, detail[0][1], each) for each in value]
        else:
            value = np.array([0] * detail[1] if value is None else value, detail[0][1][0])
        fields[field] = value
    return store.types[name](**fields)
