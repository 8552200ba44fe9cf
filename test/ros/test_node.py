import re
import signal

import numpy as np
import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger
from support.scene import LABELS, expected, pixels, scene

from terrain_al import Session
from terrain_al.experiments.scores import Confusion
from terrain_al.images.decoding import decode_compressed
from terrain_al.images.drawing import overlay
from terrain_al.logs.messages import stamp_ns


def change(graph, transition):
    request = Transition(id=transition)
    return graph.call(ChangeState, '/terrain_al/change_state', transition=request).success


def state(graph):
    return graph.call(GetState, '/terrain_al/get_state').current_state.label


def test_it_learns_over_the_topics_and_a_killed_node_comes_back_with_the_same_mask(graph):
    node = graph.start()
    masks = graph.listen(Image, '/terrain_al/mask')
    camera = graph.camera().play(scene())
    assert not pixels(graph.until(lambda: masks)[0]).any()
    graph.operator().teach(camera, 25)
    node.kill()
    path = graph.home / 'terrain_al' / 'terrain_al.db'
    assert f'Labels are kept in {path}' in node.log and 'new and empty' in node.log
    with Session(path, read_only=True) as session:
        assert len(session.labels()) == 25

    bgr, truth = scene()[3]
    camera.show(bgr)
    start = stamp_ns(graph.header())
    graph.start()
    graph.until(lambda: stamp_ns(masks[-1].header) > start)
    assert np.array_equal(pixels(masks[-1]), expected(path, bgr).mask)
    confusion = Confusion()
    confusion.add(pixels(masks[-1]), truth)
    assert confusion.miou > 70


def test_every_image_output_has_the_frames_header_and_the_sessions_pixels(graph, taught):
    node = graph.start(session=taught)
    topics = {n: graph.listen(Image, f'/terrain_al/{n}') for n in ('mask', 'confidence', 'overlay')}
    jpegs = graph.listen(CompressedImage, '/terrain_al/overlay/compressed')
    bgr = scene()[0][0][:201, :317]
    camera = graph.camera().show(bgr)
    graph.until(lambda: jpegs and all(topics.values()))
    result = expected(taught, bgr)
    wanted = {'mask': result.mask, 'confidence': result.confidence}
    for name, [message, *_] in topics.items():
        assert message.header.frame_id == 'camera'
        assert stamp_ns(message.header) in camera.truths
        assert (message.encoding, message.step) == (
            ('mono8', 317) if name in wanted else ('bgr8', 951)
        )
        assert np.array_equal(pixels(message), wanted.get(name, overlay(bgr, result.mask)))
    assert np.abs(decode_compressed(jpegs[0]) - overlay(bgr, result.mask).astype(int)).mean() < 6
    assert psutil.Process(node.pid).net_connections('inet') == []

    graph.until(lambda: graph.status('camera').get('level') == DiagnosticStatus.OK)
    learning = graph.status('learning')
    assert sum(int(learning[word]) for word in ('ground', 'obstacle', 'unknown')) == LABELS
    assert 'camera_info' in graph.status('scan')['message']


def test_every_lifecycle_transition_works_and_cleanup_releases_the_session(graph, taught):
    graph.start(session=taught, autostart=False)
    masks = graph.listen(Image, '/terrain_al/mask')
    camera = graph.camera().play(scene())
    assert state(graph) == 'unconfigured'
    assert not change(graph, Transition.TRANSITION_ACTIVATE)
    with Session(taught):
        assert not change(graph, Transition.TRANSITION_CONFIGURE)
        graph.until(lambda: 'held by another' in graph.status('lifecycle')['message'])
    for _ in range(2):
        assert change(graph, Transition.TRANSITION_CONFIGURE)
        assert 'not active' in graph.call(Trigger, '/terrain_al/undo').message
        for _ in range(2):
            assert change(graph, Transition.TRANSITION_ACTIVATE)
            now = stamp_ns(graph.header())
            graph.until(lambda now=now: masks and stamp_ns(masks[-1].header) > now)
            assert change(graph, Transition.TRANSITION_DEACTIVATE)
            graph.until(lambda: not camera.publisher.get_subscription_count())
        assert change(graph, Transition.TRANSITION_CLEANUP)
        Session(taught).close()
    assert change(graph, Transition.TRANSITION_UNCONFIGURED_SHUTDOWN)
    assert state(graph) == 'finalized'


@pytest.mark.parametrize('ending', [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly_while_frames_arrive(graph, ending):
    node = graph.start(frame_timeout=600)
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera(rate=100).play(scene())
    graph.until(lambda: len(masks) > 10)
    node.popen.send_signal(ending)
    node.popen.send_signal(ending)  # A terminal sends one, and ros2 launch another.
    assert node.wait() == 0
    assert all(re.match(r'\[INFO\]', line) for line in node.log.splitlines()), node.log


def test_two_namespaces_share_neither_topics_nor_labels(graph):
    cameras = {}
    for name in ('left', 'right'):
        graph.start('-r', f'__ns:=/{name}')
        cameras[name] = graph.camera(f'/{name}/image').play(scene())
    graph.operator('/left/terrain_al').teach(cameras['left'], 2)
    graph.operator('/right/terrain_al').teach(cameras['right'], 1)
    for name, count in (('left', 2), ('right', 1)):
        path = graph.home / 'terrain_al' / name / 'terrain_al.db'
        graph.until(lambda name=name: graph.status('learning', f'{name}/terrain_al')['message'])
        assert graph.status('learning', f'{name}/terrain_al')['session'] == str(path)
        with Session(path, read_only=True) as session:
            assert len(session.labels()) == count


def test_a_damaged_session_stops_the_start_and_is_left_untouched(graph, tmp_path):
    path = tmp_path / 'notes.db'
    path.write_bytes(b'not a session' * 100)
    node = graph.start(session=path)
    assert node.wait() == 1
    assert f'{path} is damaged' in node.log
    assert 'Traceback' not in node.log
    assert path.read_bytes() == b'not a session' * 100


def test_a_full_disk_keeps_the_mask_and_the_question_and_says_so(graph, taught):
    node = graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().show(scene()[0][0])
    operator = graph.operator()
    question = operator.question().id
    graph.until(lambda: masks and graph.status('learning')['message'])
    process = psutil.Process(node.pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    operator.send(question, 'ground')
    graph.until(lambda: 'not being saved' in graph.status('learning')['message'])
    assert graph.status('learning')['level'] == DiagnosticStatus.ERROR
    masks.clear()
    operator.open.clear()
    graph.until(lambda: masks and question in operator.open)
    assert pixels(masks[-1]).any()
    assert operator.removed == []

    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    operator.answer(question, 'ground')
    graph.until(lambda: 'not being saved' not in graph.status('learning')['message'])


def test_a_ros_home_that_cannot_be_written_still_gives_masks(graph):
    graph.environment |= {'ROS_HOME': '/proc/ros', 'ROS_LOG_DIR': '/proc/ros/log'}
    graph.start()
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().play(scene())
    graph.until(lambda: masks and 'not being saved' in graph.status('learning')['message'])
    assert graph.status('learning')['level'] == DiagnosticStatus.ERROR


def test_service_calls_in_flight_are_answered_across_deactivate_and_cleanup(graph, taught):
    graph.start(session=taught)
    graph.camera().play(scene())
    services = [(Trigger, 'reset'), (Trigger, 'undo'), (ChangeState, 'change_state')]
    reset, undo, states = (graph.node.create_client(k, f'/terrain_al/{n}') for k, n in services)
    graph.until(lambda: all(client.service_is_ready() for client in (reset, undo, states)))
    for _ in range(5):
        calls = [client.call_async(Trigger.Request()) for client in (reset, undo) * 4]
        for id_ in Transition.TRANSITION_DEACTIVATE, Transition.TRANSITION_CLEANUP:
            calls.append(states.call_async(ChangeState.Request(transition=Transition(id=id_))))
        graph.until(lambda calls=calls: all(call.done() for call in calls))
        assert change(graph, Transition.TRANSITION_CONFIGURE)
        assert change(graph, Transition.TRANSITION_ACTIVATE)
