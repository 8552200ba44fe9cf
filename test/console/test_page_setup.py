"""Setting a robot up, its map, its cameras and a replay, in a real browser on the real node."""

import re

import numpy as np
import pytest
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import CameraInfo, Image
from support.browser import DESKTOP, PHONE
from support.console import until
from support.rig import Rig
from support.ros import graph  # noqa: F401
from support.rover import WORLD, taught_session
from support.scene import pixels, scene

from terrain_al.ros.messages import to_camera_info
from terrain_al.ros.navigation.calibration import LATCHED

CONSOLE = {'console': True, 'console_port': 0}


def address_of(node):
    return until(lambda: re.search(r'http://\S+', node.log))[0]


def live(visit, node, device=DESKTOP):
    tab = visit(address_of(node), device)
    if tab.page.locator('nav').is_visible():
        tab.press('Live', 'nav')
    until(lambda: tab.text('#live-note') == '')
    return tab


def values(graph, *names):  # noqa: F811
    reply = graph.call(GetParameters, '/terrain_al/get_parameters', names=names)
    return [each.string_value or each.double_value for each in reply.values]


@pytest.mark.parametrize('device', [DESKTOP, PHONE], ids=['desk', 'phone'])
def test_the_body_and_the_mount_take_effect_at_once_and_are_kept(graph, visit, device):  # noqa: F811
    given = {'session': taught_session(graph), **CONSOLE}
    node, masks = graph.start(**given), graph.listen(Image, '/terrain_al/mask')
    graph.camera(rate=5).play(scene())
    infos = graph.node.create_publisher(CameraInfo, '/camera_info', LATCHED)
    infos.publish(to_camera_info(WORLD.camera, graph.header()))
    with graph.background():
        tab = live(visit, node, device)
        tab.page.select_option('#mode', 'body')
        tab.mark((0.2, 0.99), (0.3, 0.85), (0.7, 0.85), (0.8, 0.99))
        tab.press('Save')
        until(lambda: masks and not pixels(masks[-1])[-1, 160] and pixels(masks[-1]).any())
        assert not tab.page.locator('#map').is_visible()
        tab.page.select_option('#mode', 'mount')
        for metres, typed in (1.2, '1,2'), (3, '3 m'):
            foot = WORLD.camera.pixels(WORLD.mount.seen(np.array([[metres, 0, 0]])))[0]
            until(lambda: tab.text('#live-note') == '')
            tab.mark((foot + 0.5) / (320, 240))
            tab.page.fill('#distance', typed)
            tab.press('Save')
        tab.says('Saved: the lens is', '#message')
        until(lambda: np.ptp(tab.pixels('#map')) > 50)
        found = values(graph, 'camera.height', 'camera.pitch', 'body')
        assert found[:2] == pytest.approx([0.6, 0.2], abs=0.04)
        tab.page.close()
        for more, height in ({}, found[0]), ({'camera.height': 0.7}, 0.7):
            node.stop()
            node = graph.start(**given, **more)
            until(lambda node=node: 'Scanning' in node.log)
            assert values(graph, 'camera.height', 'camera.pitch', 'body') == [height, *found[1:]]


def test_the_page_offers_each_camera_and_names_one_that_stops(graph, visit):  # noqa: F811
    rig = Rig(graph, session=taught_session(graph), **CONSOLE)
    with graph.background():
        tab = live(visit, rig.node)
        tab.question()
        assert re.search('(front|rear) camera', tab.text('#question-number'))
        tab.page.select_option('#source', 'rear')
        until(lambda: tab.page.locator('#live-picture canvas').get_attribute('height') == '180')
        before = values(graph, 'rear.body')
        tab.page.select_option('#mode', 'body')
        tab.mark((0.01, 0.8), (0.2, 0.99), (0.01, 0.99))
        tab.press('Save')
        until(lambda: values(graph, 'rear.body') != before)
        assert values(graph, 'rear.body')[0].startswith('[[[0.3, 1.0]')
        tab.press('Clear', '#setup')
        until(lambda: values(graph, 'rear.body') == before)
        rig.cameras['rear'].play([])
        tab.says('Rear: the camera sends no frames', '#advice')


def test_a_replay_can_be_paused_and_stepped(graph, visit):  # noqa: F811
    node = graph.start('-r', '__ns:=/replay', **CONSOLE)
    graph.start(executable='replay_node', rate=5.0)
    frames = graph.listen(Image, '/replay/terrain_al/mask')
    with graph.background():
        tab = live(visit, node)
        tab.press('Pause')
        tab.says('Log paused', '#camera')
        graph.spin(2.5)
        count = len(frames)
        assert 'stopped' not in tab.text('#advice') and tab.text('#live-note') == ''
        tab.press('Step')
        until(lambda: len(frames) > count)
        graph.spin(1)
        assert len(frames) == count + 1
        tab.press('Play')
        until(lambda: len(frames) > count + 3)
