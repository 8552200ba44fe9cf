"""The shipped Nav2 settings, as ROS's own parser reads them, against real scans."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import rclpy

from terrain_al.classes import GROUND, NAMES, OBSTACLE
from terrain_al.geometry.scan import BEARINGS, Scanner
from terrain_al.logs.world import WorldLog

CONFIG = Path(__file__).parents[2] / 'config'
WORLD = WorldLog()


def parameters(graph, file, name):
    node = rclpy.create_node(
        name,
        namespace=name if name.endswith('costmap') else None,
        context=graph.context,
        cli_args=['--ros-args', '--params-file', str(CONFIG / file)],
        automatically_declare_parameters_from_overrides=True,
    )
    values = {key: given.value for key, given in node.get_parameters_by_prefix('').items()}
    node.destroy_node()
    return values


def points_inside(mask, corners):
    ranges = Scanner(WORLD.camera).scan(mask, WORLD.mount, 4.0).ranges
    hit = np.isfinite(ranges)
    ends = ranges[hit] * np.exp(1j * BEARINGS[hit])
    zone = np.array(corners, np.float32).reshape(-1, 2)
    return sum(cv2.pointPolygonTest(zone, (end.real, end.imag), False) > 0 for end in ends)


def test_the_stop_zones_hold_a_covered_lens_and_a_thin_post(graph):
    jazzy = parameters(graph, 'nav2.yaml', 'collision_monitor')
    humble = parameters(graph, 'nav2_humble.yaml', 'collision_monitor')
    forward, otherwise = (
        json.loads(jazzy[f'terrain_stop.{zone}.points'])
        for zone in jazzy['terrain_stop.velocity_polygons']
    )
    clear = np.full((480, 640), GROUND, np.uint8)
    post = clear.copy()
    post[:420, 320] = OBSTACLE
    for zone, enough in (
        (forward, jazzy['terrain_stop.min_points']),
        (humble['terrain_stop.points'], humble['terrain_stop.max_points'] + 1),
    ):
        assert points_inside(clear, zone) < enough <= points_inside(post, zone)
        assert points_inside(clear * 0, zone) >= enough
    assert points_inside(post, otherwise) == 0 < points_inside(clear * 0, otherwise)
    assert 0 < jazzy['source_timeout'] <= 1


@pytest.mark.parametrize('costmap', ['local_costmap', 'global_costmap'])
def test_free_beams_never_mark_and_never_clear_the_blind_zone(graph, costmap):
    layer = parameters(graph, 'nav2.yaml', costmap)
    blind = Scanner(WORLD.camera).view(WORLD.mount, 4.0).blind
    for name in layer['terrain_layer.observation_sources'].split():
        source = {key.split('.')[-1]: v for key, v in layer.items() if f'.{name}.' in key}
        assert source['marking'] != source['inf_is_valid'] == source['clearing']
        assert source['marking'] or source['raytrace_min_range'] > blind
        assert source['min_obstacle_height'] < 0 < source['max_obstacle_height']
        assert costmap == 'global_costmap' or 0 < source['expected_update_rate'] <= 1


def test_the_semantic_layer_blocks_every_class_but_ground(graph):
    layer = parameters(graph, 'nav2_semantic.yaml', 'local_costmap')
    costs = {
        name: layer[f'terrain_layer.camera.{kind}.base_cost']
        for kind in layer['terrain_layer.camera.class_types']
        for name in layer[f'terrain_layer.camera.{kind}.classes']
    }
    assert costs == dict.fromkeys(NAMES, 254) | {'ground': 0}
