import dataclasses
import math

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Header
from support.rover import MOUNT, WORLD, Rover, taught_session

from terrain_al import Session
from terrain_al.errors import InputError
from terrain_al.geometry.pose import Pose
from terrain_al.geometry.scanner import Scanner
from terrain_al.logs.messages import stamp_ns
from terrain_al.ros.navigation.calibration import LATCHED
from terrain_al.ros.navigation.settings import NavigationSettings
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import Solid

BUSH = Renderer([Solid('ball', 'leaves', 2.5, 0, 0, 0.5, 0.8)], WORLD.camera)  # It begins at 2 m.
FRAME = BUSH.render(Pose(), WORLD.mount)[0]


def taught_rover(graph, **options):
    return Rover(graph, session=taught_session(graph), **options)


def towards(scan, bearing=0.0):
    return scan.ranges[round((bearing - scan.angle_min) / scan.angle_increment)]


def finds_bush(rover, scan, mount=WORLD.mount, body=''):
    """The bush is about where it stands, and exactly where the true geometry puts the mask's."""
    mask = np.reshape(rover.mask_of(scan).data, (240, 320))
    expected = Scanner(WORLD.camera, body).scan(mask, mount, scan.range_max).ranges
    assert towards(scan) == pytest.approx(expected[355:366].min(), rel=0.02)
    return 1.4 < towards(scan) - mount.x < 2.3


def test_scan_and_grid_show_a_bush_and_a_bad_frame_frees_nothing(graph):
    rover = taught_rover(graph, base_frame='base_footprint', ground_z=-0.1, **MOUNT)
    grids = graph.listen(OccupancyGrid, '/terrain_al/grid')
    rover.repeat(FRAME, lambda: grids)
    scan = rover.first_scan(FRAME)
    assert finds_bush(rover, scan) and math.isnan(towards(scan, 1.5))
    assert towards(scan, 0.5) > 3 and scan.header.frame_id == 'base_footprint'
    assert scan.angle_max == pytest.approx(scan.angle_min + 719 * scan.angle_increment)
    assert 'range_max is 4.23 m and the blind distance 0.82 m' in rover.node.log

    def cells_of(scan):
        graph.until(lambda: grids[-1].header == scan.header)
        return np.reshape(grids[-1].data, (grids[-1].info.height, grids[-1].info.width))

    cells, info = cells_of(scan), grids[-1].info
    corner = info.origin.position
    ahead = cells[round(-corner.y / info.resolution), round(-corner.x / info.resolution) :]
    assert ahead[[5, 25, 60]].tolist() == [-1, 0, -1] and 100 in ahead[28:47]
    assert corner.z == pytest.approx(-0.1)
    rover.complaint(FRAME, 'running')

    grey = np.repeat(FRAME[..., 1:2], 3, axis=2)
    for bad in FRAME * 0, FRAME | 255, np.full_like(FRAME, (60, 130, 90)), grey:
        scan = rover.sense(bad)
        assert np.nanmax(scan.ranges) == pytest.approx(scan.range_min) and scan.range_min < 0.1
        assert np.isfinite(scan.ranges).sum() > 100 and 0 not in cells_of(scan)

    rover.repeat(FRAME, lambda: towards(rover.scans[-1]) > 1, Header(frame_id='camera'))
    assert stamp_ns(rover.scans[-1].header) > stamp_ns(scan.header)  # Though the frame's is zero.

    graph.until(lambda: 'silent' in graph.status('scan')['message'])
    rover.scans.clear()
    graph.spin(0.5)
    assert not rover.scans


def test_all_that_is_missing_is_named_at_once_and_the_mask_runs_on(graph):
    rover = Rover(graph)
    rover.info = None
    message = rover.complaint(FRAME, 'no model')
    assert 'no calibration: publish camera_info on /camera_info' in message
    assert 'no mount' in message and 'camera.height' in message
    assert rover.repeat(FRAME, lambda: rover.masks) and not rover.scans


def test_a_model_and_a_calibration_give_no_scan_without_a_mount(graph):
    rover = taught_rover(graph)
    rover.complaint(FRAME, 'no scan: no mount')
    assert not rover.scans


def test_the_scan_waits_for_a_calibration_that_fits(graph):
    rover = taught_rover(graph, info_qos=qos_profile_sensor_data, **MOUNT)
    rover.info.width, rover.info.height = 640, 480
    rover.complaint(FRAME, '640x480 image, but the frames are 320x240')
    rover.info.k = np.zeros(9)
    rover.complaint(FRAME, 'not calibrated')
    assert not rover.scans
    focal = 2 * WORLD.camera.fx
    rover.info.k = np.array([focal, 0, 319.5, 0, focal, 239.5, 0, 0, 1])
    rover.info.binning_x = rover.info.binning_y = 2
    assert finds_bush(rover, rover.first_scan(FRAME))


def test_a_rectified_topic_uses_p_from_a_calibration_that_was_sent_once(graph):
    rover = taught_rover(graph, image='/image_rect_color', info_qos=LATCHED, **MOUNT)
    info, rover.info = rover.info, None
    info.k, info.d = info.k / 2, [-0.3, 0.1, 0.0, 0.0, 0.0]
    rover.node.stop()
    rover.infos.publish(info)
    graph.start('-r', 'image:=/image_rect_color', session=graph.home / 'park.db', **MOUNT)
    assert finds_bush(rover, rover.first_scan(FRAME))


def test_the_body_is_out_of_view_and_the_mount_may_be_offset(graph):
    body = '[[0.2, 1], [0.3, 0.8], [0.7, 0.8], [0.8, 1]]'
    rover = taught_rover(graph, body=body, range_max=3, **MOUNT, **{'camera.x': 0.3})
    frame = FRAME.copy()
    frame[205:, 100:220] = (20, 20, 200)
    scan = rover.first_scan(frame)
    assert finds_bush(rover, scan, dataclasses.replace(WORLD.mount, x=0.3), body)
    assert scan.range_max == 3


def test_the_paper_preset_masks_but_does_not_scan(graph):
    rover = Rover(graph, preset='paper', **MOUNT)
    rover.complaint(FRAME, 'paper preset')
    assert rover.repeat(FRAME, lambda: rover.masks) and not rover.scans


def test_a_camera_that_looks_at_the_sky_is_told_so(graph):
    rover = taught_rover(graph, **MOUNT | {'camera.pitch': -0.8})
    rover.complaint(FRAME, 'sees no ground')
    assert not rover.scans


@pytest.mark.parametrize(
    ('given', 'words'),
    [({'camera_pitch': 0.2}, 'camera.height'), ({'base_frame': '/base'}, '/base')],
)
def test_half_a_mount_or_a_bad_frame_name_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        NavigationSettings(**given)


def test_label_info_reaches_a_late_reader(graph):
    messages = pytest.importorskip('vision_msgs.msg')
    Rover(graph)
    infos = graph.listen(messages.LabelInfo, '/terrain_al/label_info', LATCHED)
    names = {c.class_id: c.class_name for c in graph.until(lambda: infos)[0].class_map}
    assert names == {0: 'unknown', 1: 'ground', 2: 'obstacle'}


def header_at(seconds, frame='camera'):
    return Header(stamp=Time(sec=seconds), frame_id=frame)


def link(seconds, parent, child, z, *turn):
    message = TransformStamped(header=header_at(seconds, parent), child_frame_id=child)
    message.transform.translation.z, q = z, message.transform.rotation
    q.x, q.y, q.z, q.w = turn
    return message


def body_at(seconds, pitch):
    return link(
        seconds, 'base_link', 'body', 0.45, 0.0, math.sin(pitch / 2), 0.0, math.cos(pitch / 2)
    )


OPTICAL = link(0, 'body', 'camera', 0.0, -0.5, 0.5, -0.5, 0.5)


def test_tf_gives_the_mount_at_the_stamp_even_late_or_in_a_loop(graph):
    tf2_ros = pytest.importorskip('tf2_ros')
    tf2_ros.StaticTransformBroadcaster(graph.node).sendTransform(OPTICAL)
    moving = tf2_ros.TransformBroadcaster(graph.node)
    rover = taught_rover(graph, ground_z=-0.15)
    rover.complaint(FRAME, "publish TF from base_link to 'camera'")
    for seconds, pitch, late in (1000, 0.2, False), (1004, 0.3, True), (500, 0.25, False):
        mount = dataclasses.replace(WORLD.mount, pitch=pitch)
        rover.scans.clear()
        # Only the pitch halfway between the two transforms is right.
        moving.sendTransform(body_at(seconds - 1, pitch - 0.2))
        rover.send(BUSH.render(Pose(), mount)[0], header_at(seconds))
        if late:
            rover.masks.clear()
            graph.until(lambda: rover.masks)
        moving.sendTransform(body_at(seconds + 1, pitch + 0.2))
        assert finds_bush(rover, graph.until(lambda: rover.scans)[0], mount)
    rover.scans.clear()
    rover.repeat(FRAME, lambda: 'extrapolation' in graph.status('scan')['message'], header_at(600))
    assert not rover.scans


def test_a_rigid_mount_needs_only_tf_static(graph):
    tf2_ros = pytest.importorskip('tf2_ros')
    tf2_ros.StaticTransformBroadcaster(graph.node).sendTransform([OPTICAL, body_at(0, 0.2)])
    rover = taught_rover(graph, ground_z=-0.15)
    assert finds_bush(rover, rover.first_scan(FRAME))
    graph.until(lambda: graph.node.count_subscribers('/tf') == 0)
    rover.repeat(FRAME, lambda: graph.node.count_subscribers('/tf'), header_at(1, 'another'))


def test_a_fault_in_the_scan_is_the_scans_and_the_frames_are_not_refused(graph):
    broken = 'import terrain_al.geometry.scanner as s; s.Scanner.scan = lambda *_: 1 / 0'
    (graph.home / 'sitecustomize.py').write_text(broken)
    graph.environment['PYTHONPATH'] += f':{graph.home}'
    rover = Rover(graph, session=taught_session(graph), **MOUNT)
    assert 'has failed' in rover.complaint(next(iter(WORLD)).bgr, 'ZeroDivisionError')
    assert rover.masks and graph.status('camera')['refused'] == '0'


def test_the_mount_the_range_and_the_body_change_while_the_node_runs(graph):
    rover, body = taught_rover(graph, **MOUNT), '[[0, 0], [0.2, 0], [0.2, 1], [0, 1]]'
    before = towards(rover.first_scan(FRAME))

    def put(name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return graph.call(
            SetParameters, '/terrain_al/set_parameters', parameters=parameters
        ).results[0]

    assert put('camera.height', 1.2).successful and put('range_max', 6).successful
    scan = rover.sense(FRAME)
    assert towards(scan) == pytest.approx(2 * before, rel=0.02) and scan.range_max == 6
    assert not math.isnan(towards(scan, 0.6)) and put('body', body).successful
    rover.repeat(FRAME, lambda: math.isnan(towards(rover.scans[-1], 0.6)))
    for name, value, words in (
        ('camera.height', 0.0, 'lacks camera.height'),
        ('camera.pitch', 'down', 'must be a number'),
        ('range_max', 500, 'must be from'),
        ('body', '[[1]]', 'body'),
        ('base_frame', 'odom', 'start the node again'),
    ):
        assert words in put(name, value).reason
    shown = graph.call(GetParameters, '/terrain_al/get_parameters', names=['camera.height', 'body'])
    assert (shown.values[0].double_value, shown.values[1].string_value) == (1.2, body)
    rover.node.stop()
    with Session(graph.home / 'park.db') as session:
        assert session.config.body == body
