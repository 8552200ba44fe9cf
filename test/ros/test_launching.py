"""These need a real ROS 2 install with the package built, as under `colcon test`."""

import shutil
import signal

import pytest
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import Image, LaserScan
from support.scene import pixels, scene

pytest.importorskip('launch_ros')
if not shutil.which('ros2'):
    pytest.skip('ros2 is not on PATH', allow_module_level=True)


@pytest.fixture
def launch(graph):
    started = []

    def start(*arguments):
        started.append(graph.run(['ros2', 'launch', 'terrain_al', *arguments]))
        return started[-1]

    yield start
    for process in started:
        process.popen.send_signal(signal.SIGINT)  # On SIGTERM, launch leaves its nodes running.
        process.wait()


def test_an_argument_overrides_the_params_file_only_if_it_is_set(graph, launch, taught, tmp_path):
    mine = tmp_path / 'mine.yaml'
    mine.write_text(
        f'/**/terrain_al:\n  ros__parameters: {{session: {taught}, console_port: 1, seed: 7}}'
    )
    launch(
        'terrain_al.launch.py',
        'namespace:=rover',
        'image:=/front/image_raw',
        f'params_file:={mine}',
        'console_port:=2',
    )
    masks = graph.listen(Image, '/rover/terrain_al/mask')
    graph.camera('/front/image_raw').play(scene())
    assert pixels(graph.until(lambda: masks)[0]).any()
    names = ['console_port', 'seed']
    response = graph.call(GetParameters, '/rover/terrain_al/get_parameters', names=names)
    assert [value.integer_value for value in response.values] == [2, 7]


def test_a_replay_learns_in_its_own_namespace_and_session(graph, launch, tmp_path):
    robots = tmp_path / 'robot.yaml'
    robots.write_text(
        '/**:\n  ros__parameters: {use_sim_time: true}\n'
        f'/**/terrain_al:\n  ros__parameters: {{session: {tmp_path}/robot.db}}'
    )
    launch('replay.launch.py', f'params_file:={robots}')
    scans = graph.listen(LaserScan, '/replay/terrain_al/scan')
    graph.until(lambda: scans)
    assert graph.node.count_publishers('/diagnostics') == 0
    assert not (tmp_path / 'robot.db').exists()
    assert not (graph.home / 'terrain_al').exists()


def test_the_mount_and_the_calibration_can_be_given_as_arguments(graph, launch):
    launch('terrain_al.launch.py', 'camera.height:=1.2', 'lambda2:=1', 'camera_info:=/lens')
    response = graph.call(
        GetParameters, '/terrain_al/get_parameters', names=['camera.height', 'lambda2']
    )
    assert [value.double_value for value in response.values] == [1.2, 1.0]
    graph.until(lambda: graph.node.count_subscribers('/lens'))


@pytest.mark.parametrize('file', ['terrain_al.launch.py', 'replay.launch.py'])
def test_a_misspelt_argument_is_named(graph, file):
    process = graph.run(['ros2', 'launch', 'terrain_al', file, 'camera.hieght:=1.2'])
    assert process.wait() == 1 and 'did you mean camera.height?' in process.log


def test_a_file_that_includes_ours_may_have_arguments_of_its_own(graph, tmp_path):
    include = '<include file="$(find-pkg-share terrain_al)/launch/terrain_al.launch.py"/>'
    (tmp_path / 'robot.launch.xml').write_text(f'<launch><arg name="map"/>{include}</launch>')
    process = graph.run(['ros2', 'launch', tmp_path / 'robot.launch.xml', 'map:=yard'])
    graph.until(lambda: graph.status('learning')['message'])
    process.popen.send_signal(signal.SIGINT)
    assert process.wait() == 0


def test_depth_that_is_named_is_waited_for(graph, launch, taught):
    launch('terrain_al.launch.py', 'depth:=/depth', f'session:={taught}')
    graph.camera().play(scene())
    assert graph.until(lambda: 'no depth on /depth' in graph.status('depth')['message'])


def test_each_camera_has_its_own_topics_and_parameters(graph, launch, taught):
    words = 'cameras:=[front,rear]', 'rear/image:=/back/raw', 'rear.height:=1', 'kinds:=[path=0]'
    launch('terrain_al.launch.py', f'session:={taught}', *words)
    masks = graph.listen(Image, '/terrain_al/rear/kinds')
    graph.camera('/back/raw').play(scene())
    graph.until(lambda: masks)
    values = graph.call(GetParameters, '/terrain_al/get_parameters', names=['rear.height']).values
    assert values[0].double_value == 1
