import dataclasses
from importlib.util import find_spec

import cv2
import numpy as np
import pytest
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, Imu, LaserScan
from support.scene import pixels, scene

from terrain_al.geometry.lens import Lens
from terrain_al.images.decoding import decode_compressed
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.world import WorldLog
from terrain_al.ros import qos


@pytest.fixture
def folder(tmp_path):
    for index, pair in enumerate(scene()):
        for kind, image in zip(('images', 'masks'), pair, strict=True):
            (tmp_path / kind).mkdir(exist_ok=True)
            cv2.imwrite(str(tmp_path / kind / f'{index}.png'), image)
    return tmp_path


@pytest.fixture
def drive(tmp_path):
    """A bag of the scene with all that a robot records."""
    pytest.importorskip('rosbags')
    from terrain_al.logs.writer import write_bag

    frames = WorldLog(frames=3, size=(320, 240))
    (tmp_path / 'drive').mkdir()
    write_bag((dataclasses.replace(f, tilt=(0.02, -0.01)) for f in frames), tmp_path / 'drive', 10)
    return tmp_path / 'drive'


def test_it_plays_a_log_once_in_its_own_namespace_with_the_true_masks(graph, folder):
    truths = graph.listen(CompressedImage, '/replay/truth/compressed', qos.TRUTH)
    replay = graph.start(executable='replay_node', log=folder, rate=20, loop=False)
    graph.until(lambda: graph.node.count_publishers('/replay/image'))
    frames = graph.listen(Image, '/replay/image')
    graph.until(lambda: len(frames) == len(truths) == len(scene()))
    assert replay.wait() == 0
    for frame, truth, (bgr, mask) in zip(frames, truths, scene(), strict=True):
        assert np.array_equal(pixels(frame), bgr)
        assert np.array_equal(decode_compressed(truth)[..., 0], mask)
        assert frame.header == truth.header


def test_a_loop_keeps_its_stamps_rising(graph, folder):
    graph.start(executable='replay_node', log=folder, rate=50)
    frames = graph.listen(Image, '/replay/image')
    graph.until(lambda: len(frames) > 2 * len(scene()))
    stamps = [stamp_ns(frame.header) for frame in frames]
    assert stamps == sorted(set(stamps))


def test_the_rendered_world_comes_with_its_calibration(graph):
    graph.start(executable='replay_node')
    graph.listen(Image, '/replay/image')
    infos = graph.listen(CameraInfo, '/replay/camera_info')
    lens, world = Lens.from_info(graph.until(lambda: infos)[0], (640, 480)), WorldLog().camera
    assert np.array_equal(lens.rays(16), world.rays(16))


def test_what_a_bag_holds_goes_out_with_its_frames_stamp(graph, drive):
    replay = graph.start(executable='replay_node', log=drive)
    kinds = {'camera_info': CameraInfo, 'odom': Odometry, 'imu': Imu, 'image': Image}
    heard = [graph.listen(kind, f'/replay/{name}') for name, kind in kinds.items()]

    def second_frame():
        by_stamp = [{stamp_ns(each.header): each for each in messages} for messages in heard]
        for stamp in set.intersection(*map(set, by_stamp)):
            if np.array_equal(pixels(by_stamp[-1][stamp]), frame.bgr):
                return [messages[stamp] for messages in by_stamp]
        return None

    _, frame = WorldLog(frames=2, size=(320, 240))
    info, odom, imu, _ = graph.until(second_frame)
    assert np.array_equal(Lens.from_info(info, (320, 240)).rays(16), frame.lens.rays(16))
    at, q = odom.pose.pose.position, imu.orientation
    assert (at.x, at.y) == pytest.approx(frame.pose[:2])
    angles = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_euler('ZYX')
    assert angles == pytest.approx([frame.pose.heading, -0.01, 0.02])
    assert odom.child_frame_id == imu.header.frame_id == 'base_link'
    told = 'camera.height:=0.600 camera.pitch:=0.200'
    assert replay.log.count(told) == (0 if find_spec('tf2_msgs') else 1)


def test_a_bag_gives_a_scan_with_no_mount_given(graph, drive, taught):
    pytest.importorskip('tf2_ros')
    graph.start(executable='replay_node', log=drive)
    node = graph.start('-r', '__ns:=/replay', '-r', '/tf:=tf', session=taught)
    scans = graph.listen(LaserScan, '/replay/terrain_al/scan')
    graph.until(lambda: scans)
    assert 'from 0.60 m up' in node.log
    assert graph.node.count_publishers('/tf') == 0


def test_a_missing_log_is_named(graph, tmp_path):
    replay = graph.start(executable='replay_node', log=tmp_path / 'nowhere')
    assert replay.wait() == 1
    assert replay.log.startswith(f'error: {tmp_path}/nowhere does not exist')
