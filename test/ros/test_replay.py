import cv2
import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from support.scene import pixels, scene

from terrain_al.geometry.lens import Lens
from terrain_al.images.decoding import decode_compressed
from terrain_al.logs.world import WorldLog
from terrain_al.ros import qos
from terrain_al.ros.messages import stamp_ns


@pytest.fixture
def folder(tmp_path):
    for index, pair in enumerate(scene()):
        for kind, image in zip(('images', 'masks'), pair, strict=True):
            (tmp_path / kind).mkdir(exist_ok=True)
            cv2.imwrite(str(tmp_path / kind / f'{index}.png'), image)
    return tmp_path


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


def test_a_missing_log_is_named(graph, tmp_path):
    replay = graph.start(executable='replay_node', log=tmp_path / 'nowhere')
    assert replay.wait() == 1
    assert replay.log.startswith(f'error: {tmp_path}/nowhere does not exist')
