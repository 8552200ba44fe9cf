"""Several cameras, and kinds, through the real node."""

import math

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped
from nav_msgs.msg import OccupancyGrid
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import Image, LaserScan
from std_srvs.srv import Trigger
from support.garden import garden, teach_garden
from support.rig import MOUNTS, Rig
from support.rover import MOUNT, Rover, taught_session
from support.scene import expected, pixels
from support.survey import towards

from terrain_al import Pose, Session
from terrain_al.ros.navigation.calibration import LATCHED


def latest(scans, bearing):
    return towards(scans[-1], bearing) if scans else math.nan


def test_two_cameras_give_one_scan_and_a_dead_one_blocks_its_sector(graph):
    rig, scans = (
        Rig(graph, session=taught_session(graph)),
        graph.listen(LaserScan, '/terrain_al/scan'),
    )
    masks = {name: graph.listen(Image, f'/terrain_al/{name}/mask') for name in MOUNTS}
    graph.until(lambda: abs(latest(scans, -math.pi) - 1.5) < 0.15 and all(masks.values()))
    graph.until(lambda: latest(scans, 0) == math.inf)
    assert [pixels(each[-1]).shape for each in masks.values()] == [(240, 320), (180, 320)]
    assert not pixels(masks['rear'][-1])[-1, 160] and pixels(masks['front'][-1])[-1, 160]
    rig.cameras['rear'].play([])
    graph.until(
        lambda: 'blocking the sector of rear: the camera is' in graph.status('scan')['message']
    )
    assert '/rear/image' in graph.status('camera rear')['message']
    assert latest(scans, 3) < 0.26
    graph.until(lambda: latest(scans, 0) == math.inf)


def test_questions_and_clicks_say_which_camera(graph):
    rig, operator = Rig(graph, session=graph.home / 'new.db', batch_size=1), graph.operator()
    while {marker.ns for marker in operator.markers} != set(MOUNTS):
        operator.answer(operator.question().id, 'unknown')
    clicks = graph.node.create_publisher(PointStamped, '/terrain_al/teach/obstacle', 5)
    masks = graph.listen(Image, '/terrain_al/rear/mask')
    graph.until(lambda: masks and clicks.get_subscription_count())
    for frame_id, outcome in ('camera', 'does not tell the camera'), ('rear', 'Saved obstacle'):
        click = PointStamped(header=masks[-1].header)
        click.header.frame_id = frame_id
        clicks.publish(click)
        graph.until(lambda outcome=outcome: outcome in rig.node.log)
    rig.node.stop()
    with Session(graph.home / 'new.db') as session:
        assert session.picture(session.labels()[-1].id).camera == 'rear'


@pytest.mark.parametrize(
    ('parameters', 'cause'),
    [
        ({'cameras': '[a, a]'}, 'repeated'),
        ({'cameras': '[a]', 'camera.height': 1.0}, 'set a.height'),
        ({'cameras': '[rear]', 'rear.pitch': 0.1}, 'lacks rear.height'),
        ({'cameras': '[rear]', 'raer.height': 1.0}, 'did you mean rear.height'),
        ({'kinds': 'mud=100'}, 'from 0 to 99'),
    ],
    ids=str,
)
def test_a_bad_value_is_named_at_the_start(graph, parameters, cause):
    node = graph.start(**parameters)
    assert node.wait() == 1 and cause in node.log and 'Traceback' not in node.log


def test_lists_may_be_typed_as_ros_arrays(graph):
    graph.start('-p', 'cameras:=[front,rear]', '-p', 'kinds:=[path=0,lawn=40]', '-p', 'rear.yaw:=3')
    values = graph.call(GetParameters, '/terrain_al/get_parameters', names=['rear.yaw']).values
    assert values[0].double_value == 3
    graph.until(lambda: graph.status('learning').get('kind.lawn') == '0')


def test_kinds_are_answers_and_come_out_as_an_image_and_as_costs(graph):
    path, frame = teach_garden(graph.home / 'garden.db'), garden()[6]
    wanted = expected(path, frame.bgr).kinds
    rover, operator = Rover(graph, session=path, use_sim_time=True, **MOUNT), graph.operator()
    rover.pose = Pose(20, 30, math.pi / 2)
    kinds = graph.listen(Image, '/terrain_al/kinds')
    costs = graph.listen(OccupancyGrid, '/terrain_al/costs', LATCHED)
    rover.repeat(frame.bgr, lambda: kinds and costs and costs[-1].header.frame_id == 'odom')
    assert np.array_equal(pixels(kinds[-1]), wanted)
    info = costs[-1].info
    cells = np.reshape(costs[-1].data, (info.height, info.width))
    assert {-1, 0, 40} <= set(cells.ravel()) <= {-1, 0, 40, 80, 100}
    rows = np.nonzero(cells == 40)[0]
    assert (info.origin.position.y + rows * info.resolution > 30).all()
    before = int(graph.until(lambda: graph.status('learning').get('kind.mud')))
    operator.answer(operator.question().id, 'Mud')
    graph.until(lambda: graph.status('learning')['kind.mud'] == str(before + 1))


def test_a_check_is_started_by_a_service_and_scored_in_the_diagnostics(graph):
    graph.start(session=teach_garden(graph.home / 'garden.db'))
    camera, operator = graph.camera().play((f.bgr, f.truth) for f in garden()), graph.operator()
    operator.question()
    assert graph.call(Trigger, '/terrain_al/check').success
    while 'blocked_high' not in graph.status('learning'):
        operator.teach(camera, 1)
    assert 'Ground blocked: ' in graph.status('learning')['message']


def test_two_nodes_run_on_one_frozen_session(graph, taught):
    with Session(taught) as session:
        session.freeze()
    for name in 'ab':
        graph.start('-r', f'__ns:=/{name}', '-r', 'image:=/image', session=taught)
    masks = [graph.listen(Image, f'/{name}/terrain_al/mask') for name in 'ab']
    graph.camera().show(garden()[0].bgr)
    graph.until(lambda: all(each and pixels(each[-1]).any() for each in masks))
