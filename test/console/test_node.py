"""Real Chromium teaches the real node, which sees the rendered world over DDS."""

import re
import urllib.parse

import numpy as np
import pytest
from std_srvs.srv import Trigger
from support.browser import DESKTOP, PHONE
from support.console import world
from support.ros import graph  # noqa: F401

from terrain_al.experiments.scores import Confusion
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.world import WorldLog
from terrain_al.ros.messages import Image


class Robot:
    def __init__(self, graph):  # noqa: F811
        self.graph = graph
        self.camera = graph.camera(rate=5).play((frame.bgr, frame.truth) for frame in world())
        self.start(port=0)

    def start(self, port):
        self.node = self.graph.start(console=True, console_port=port)
        self.address = self.graph.until(lambda: re.search(r'http://\S+', self.node.log))[0]

    def has(self, ground, obstacle):
        def counts():
            status = self.graph.status('learning')
            return status.get('ground'), status.get('obstacle')

        return self.graph.until(lambda: counts() == (str(ground), str(obstacle)))


@pytest.fixture
def robot(graph):  # noqa: F811
    running = Robot(graph)
    with graph.background():
        yield running


@pytest.mark.parametrize('device', [DESKTOP, PHONE], ids=['keyboard', 'touch'])
def test_an_operator_teaches_the_node_to_a_good_mask(robot, visit, device):
    unseen = list(WorldLog(frames=60))[31::7]
    tab = visit(robot.address, device)
    for _ in range(25):
        tab.question()
        tab.answer(tab.judge(world()))

    robot.camera.truths.clear()
    robot.camera.play((frame.bgr, frame.truth) for frame in unseen)
    masks = robot.graph.listen(Image, '/terrain_al/mask')
    robot.graph.until(lambda: len(masks) >= 2 * len(unseen))
    score = Confusion()
    for mask in masks[-len(unseen) :]:
        truth = robot.camera.truths[stamp_ns(mask.header)]
        score.add(np.reshape(mask.data, truth.shape), truth)
    assert score.miou > 80


def test_a_wrong_token_shows_nothing_and_two_tabs_never_mislabel(robot, visit):
    stranger = visit(re.sub('[0-9a-f]{32}', '0' * 32, robot.address))
    stranger.says('Wrong or missing token')
    assert stranger.page.get_by_role('button').count() == 0

    first = visit(robot.address)
    first.question()
    robot.camera.play([])  # Nothing then reorders the questions between the two visits.
    first.says('Camera stopped', '#camera')
    first.page.reload()
    second = visit(robot.address, PHONE)
    assert first.question() == second.question()
    id_ = first.answer('ground')
    second.says('This question was answered')
    second.button('Obstacle', '#question').tap(force=True)
    second.press('Next question')
    assert second.answer('unknown') != id_
    first.says('1\nunknown', '#counts')
    assert robot.has(ground=1, obstacle=0)


def test_the_services_undo_and_redo_an_answer_from_the_page(robot, visit):
    visit(robot.address).answer('ground')
    for name, left in ('undo', 0), ('redo', 1):
        assert robot.graph.call(Trigger, f'/terrain_al/{name}').success
        assert robot.has(ground=left, obstacle=0)


def test_the_page_outlives_a_killed_node_and_no_answer_is_lost(robot, visit):
    tab = visit(robot.address)
    before = tab.answer('ground')
    tab.question()
    address = robot.address
    robot.node.kill()
    tab.says('This page is stale', '#advice')
    robot.start(port=urllib.parse.urlsplit(address).port)
    assert robot.address == address
    tab.says('has restarted', '#question')
    tab.page.keyboard.press('n')
    assert tab.answer('obstacle') != before
    tab.button('Label 1: ground').wait_for()
    assert robot.has(ground=1, obstacle=1)
    assert robot.node.stop() == 0
    assert 'Traceback' not in robot.node.log
