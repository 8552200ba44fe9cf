import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from support.scene import expected, pixels, scene

from terrain_al.images.decoding import decode_compressed
from terrain_al.logs.messages import stamp_ns
from terrain_al.ros.camera import FrameMeter
from terrain_al.ros.messages import to_image, to_jpeg


def next_mask(graph, masks):
    """Return the mask of a frame that is sent from now on."""
    now = stamp_ns(graph.header())
    return graph.until(lambda: masks and stamp_ns(masks[-1].header) > now and masks[-1])


def test_it_follows_a_camera_that_starts_late_and_restarts_with_other_qos_and_size(graph, taught):
    node = graph.start(session=taught, frame_timeout=0.5, use_sim_time=True)  # As a paused bag.
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.until(lambda: 'no frames on /image: nothing publishes it' in node.log)
    for reliability, size in (
        ('best_effort', (160, 120)),
        ('reliable', (1921, 1081)),
        ('best_effort', (640, 480)),
    ):
        camera = graph.camera(rate=5, best_effort=reliability == 'best_effort')
        camera.show(cv2.resize(scene()[0][0], size))
        mask = next_mask(graph, masks)
        assert (mask.width, mask.height) == size
        graph.until(lambda r=reliability: graph.status('camera').get('reliability') == r)
        camera.destroy()
    graph.until(lambda: 'no frames' in graph.status('camera')['message'])
    assert graph.status('camera')['level'] == DiagnosticStatus.ERROR
    assert 'silent' in graph.status('scan')['message']


@pytest.mark.parametrize('topic', ['/front/image_raw', '/front/image_raw/compressed'])
def test_compressed_frames_and_camera_info_follow_the_remapped_topic(graph, taught, topic):
    graph.start('-r', f'image:={topic}', session=taught, image_transport='compressed')
    masks = graph.listen(Image, '/terrain_al/mask')
    camera = graph.camera('/front/image_raw/compressed', kind=CompressedImage)
    camera.convert = to_jpeg
    bgr = scene()[0][0]
    camera.show(bgr)
    decoded = decode_compressed(to_jpeg(bgr, Header()))
    assert np.array_equal(pixels(next_mask(graph, masks)), expected(taught, decoded).mask)
    info = graph.node.create_publisher(CameraInfo, '/front/camera_info', 1)
    graph.until(info.get_subscription_count)


def test_it_says_when_the_camera_sends_only_compressed_frames(graph):
    graph.start(frame_timeout=0.1)
    graph.camera('/image/compressed', kind=CompressedImage)
    graph.until(lambda: 'set image_transport:=compressed' in graph.status('camera')['message'])


def test_bad_frames_are_refused_by_name_once_and_the_node_runs_on(graph, taught):
    node = graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    bgr = scene()[0][0]
    camera = graph.camera(rate=50).show(bgr)
    next_mask(graph, masks)
    for cause, changes in (
        ('16UC1', {'encoding': '16UC1', 'step': 640}),
        ('bytes', {'height': 480}),
        ('limit', {'width': 20000, 'height': 20000, 'step': 60000}),
    ):

        def spoil(pixels, header, changes=changes):
            message = to_image(pixels, header)
            for name, value in changes.items():
                setattr(message, name, value)
            return message

        camera.convert = spoil
        graph.until(lambda cause=cause: cause in graph.status('camera')['message'])
        assert cause in node.log
    refused = int(graph.status('camera')['refused'])
    assert 3 <= node.log.count('Refused a frame') < refused
    assert 'refused' in graph.status('scan')['message']
    camera.convert = to_image
    assert np.array_equal(pixels(next_mask(graph, masks)), expected(taught, bgr).mask)


def test_a_covered_lens_and_a_grey_frame_give_no_ground(graph, taught):
    graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    camera, bgr = graph.camera(), scene()[0][0]
    for cause, frame in (('black', bgr * 0), ('grey', cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY))):
        camera.show(frame)
        assert not pixels(next_mask(graph, masks)).any()
        graph.until(lambda cause=cause: cause in graph.status('camera')['message'])


def test_stamps_that_are_zero_or_run_backwards_are_passed_on(graph, taught):
    graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    camera = graph.camera().play(scene())
    for seconds in (0, 500, 100):
        header = Header(frame_id='bag')
        header.stamp.sec = seconds
        camera.convert = lambda bgr, _, header=header: to_image(bgr, header)
        graph.until(lambda header=header: masks and masks[-1].header == header)
        assert pixels(masks[-1]).any()


def test_of_a_flood_of_frames_the_newest_is_masked_and_the_rest_dropped(graph, taught):
    graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask', 500)
    camera = graph.camera().play(scene())
    next_mask(graph, masks)
    camera.play([])
    first = stamp_ns(graph.header())
    for _ in range(300):
        last = graph.header()
        camera.publisher.publish(to_image(scene()[0][0], last))
    graph.until(lambda: masks[-1].header == last)
    assert sum(stamp_ns(mask.header) > first for mask in masks) < 300


@pytest.mark.parametrize('missing', [(), (10,), (10, 11, 25)])
def test_drops_are_counted_from_gaps_in_jittery_stamps(missing):
    meter = FrameMeter()
    for index in sorted(set(range(40)) - set(missing)):
        meter.add(index * 33_000_000 + index % 3 * 1_000_000, 0.0, 0.0)
    meter.update()
    assert meter.dropped == len(missing)
