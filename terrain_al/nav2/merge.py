"""The layers and zones that make Nav2 drive by the scan. docs/nav2.md gives the reasons."""

import dataclasses
import json
import math
from typing import Any

import cv2
import numpy as np

from terrain_al.errors import InputError
from terrain_al.geometry.beams import CONTACT
from terrain_al.nav2.document import Document
from terrain_al.nav2.settings import Nav2Settings

_LAYER, _VOXELS, _SOURCE = 'terrain_layer', 'terrain_voxel_layer', 'terrain'
_COSTS = 'terrain_cost_layer'
_DEFAULT_LAYERS = {
    'static_layer': 'nav2_costmap_2d::StaticLayer',
    'obstacle_layer': 'nav2_costmap_2d::ObstacleLayer',
    'inflation_layer': 'nav2_costmap_2d::InflationLayer',
}
# The scan lies at ground level, which may be anywhere in the odometry's frame.
_ANY_HEIGHT = {'min_obstacle_height': -10000.0, 'max_obstacle_height': 10000.0}
_ANY_RANGE = 100.0


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What the user must still do."""

    radius: float  # For the node's robot.radius.
    new_monitor: dict | None  # The parameters of a Collision Monitor that the file did not have.
    without_costs: tuple[str, ...] = ()  # The costmaps that cannot take the costs.


def merge(document: Document, settings: Nav2Settings, blind: float) -> Outcome:
    """Add the scan to both costmaps and the Collision Monitor, beside all that they have."""
    (name, local), (_, wide) = (
        _costmap(document, f'{each}_costmap') for each in ('local', 'global')
    )
    prefix = name.removesuffix('local_costmap').removesuffix('local_costmap/')
    humble, silence = settings.distro == 'humble', round(max(1.5 / settings.rate, 0.2), 2)
    radius, shape = _size(local, settings.radius)
    if humble:  # Its monitor lets a silent source pass, so the controller must halt.
        local['update_frequency'] = max(_number(local, 'update_frequency', 5.0), 10.0)
        _halt_on_silence(document, prefix)
    for costmap, timeout in (local, silence if humble else silence + 0.2), (wide, 0.0):
        _add_layer(costmap, settings, radius, blind, timeout)
    if settings.depth:
        _add_voxels(local, settings)
    costed = {'local': local, 'global': wide} if settings.costs else {}
    without_costs = tuple(name for name in costed if not _add_costs(costed[name], settings))
    if settings.costs and 'global' not in without_costs:
        _shun_the_unseen(wide, humble)
    found = document.find('collision_monitor')
    monitor = (
        found[1] if found else document.add(f'{prefix}collision_monitor', _monitor(local, humble))
    )
    _add_zones(monitor, settings, shape, silence)
    return Outcome(radius, None if found else monitor, without_costs)


def _costmap(document: Document, name: str) -> tuple[str, dict]:
    found = document.find(name)
    if not found:
        raise InputError(f"{document.path} has no {name}: give Nav2's whole parameter file")
    return found


def _size(costmap: dict, radius: float) -> tuple[float, dict]:
    """Return the radius of the circle that the robot covers, and its shape for the monitor."""
    footprint = costmap.get('footprint', '[]')
    if not radius and str(footprint).strip() not in ('', '[]'):
        try:
            corners = np.array(json.loads(str(footprint)), np.float32)
            radius = round(cv2.pointPolygonTest(corners, (0, 0), True), 3)
        except (ValueError, TypeError, cv2.error):
            radius = 0
        if not radius > 0:
            raise InputError(f'the footprint {footprint!s:.60} holds no robot: give --radius')
        return radius, {'type': 'polygon', 'footprint_topic': 'local_costmap/published_footprint'}
    radius = radius or _number(costmap, 'robot_radius', 0.0)
    if not radius > 0:
        raise InputError('the local costmap has no robot_radius or footprint: give --radius')
    # A wider zone would stop the robot for good on a path that the planner takes for free.
    return radius, {'type': 'circle', 'radius': radius}


def _add_layer(
    costmap: dict, settings: Nav2Settings, radius: float, blind: float, timeout: float
) -> None:
    if 'plugins' not in costmap:
        for name, plugin in _DEFAULT_LAYERS.items():
            costmap[name] = {'plugin': plugin} | _block(costmap, name)
    layers = _names(costmap, 'plugins', list(_DEFAULT_LAYERS))
    kinds = (costmap.get(f'{n}.plugin') or _block(costmap, n).get('plugin', n) for n in layers)
    place = next((at for at, kind in enumerate(kinds) if 'inflation' in str(kind).lower()), None)
    layers.insert(len(layers) if place is None else place, _LAYER)
    scan = {'topic': f'{settings.node}/scan', 'data_type': 'LaserScan', **_ANY_HEIGHT}
    # The costmap reads its sources only so often, and would miss the clearing in between.
    period = 1 / (_number(costmap, 'update_frequency', 5.0) or 5.0)
    clearing = scan | {
        'marking': False,
        'clearing': True,
        'raytrace_max_range': _ANY_RANGE,
        'observation_persistence': round(period + settings.delay, 2),
    }
    costmap['plugins'] = layers
    costmap[_LAYER] = {
        'plugin': _DEFAULT_LAYERS['obstacle_layer'],
        **_ANY_HEIGHT,
        'observation_sources': 'ends ground free',
        'ends': scan
        | {
            'marking': True,
            'clearing': False,
            # What a blind camera reports lies nearer than this, and is no place on the map.
            'obstacle_min_range': round(max(2 * CONTACT, radius + 0.01), 3),
            'obstacle_max_range': _ANY_RANGE,
            'expected_update_rate': round(timeout, 2),
        },
        'ground': clearing
        | {'inf_is_valid': True, 'raytrace_min_range': math.ceil(blind * 20) / 20},
        'free': clearing | {'topic': f'{settings.node}/free'},
    }


def _add_voxels(costmap: dict, settings: Nav2Settings) -> None:
    """Mark all of each thing that depth shows, and not only the side that ends the scan."""
    flat = costmap[_LAYER]
    costmap['plugins'].insert(costmap['plugins'].index(_LAYER) + 1, _VOXELS)
    cloud = {'topic': f'{settings.node}/cloud', 'data_type': 'PointCloud2'}
    costmap[_VOXELS] = flat | {
        'plugin': 'nav2_costmap_2d::VoxelLayer',
        # The node has left out what the robot passes under. One tall voxel lets the scan clear.
        'origin_z': _ANY_HEIGHT['min_obstacle_height'],
        'z_resolution': 2 * _ANY_HEIGHT['max_obstacle_height'],
        'z_voxels': 1,
        'unknown_threshold': 0,
        'mark_threshold': 0,
        'ends': flat['ends'] | cloud | {'expected_update_rate': 0.0},
    }


def _add_costs(costmap: dict, settings: Nav2Settings) -> bool:
    """Put the costs under all other layers. A costmap of fixed size would be cut to theirs."""
    if costmap.get('rolling_window') is not True:
        return False
    costmap['plugins'].insert(0, _COSTS)
    costmap['trinary_costmap'] = False
    costmap[_COSTS] = {
        'plugin': _DEFAULT_LAYERS['static_layer'],
        'map_topic': f'{settings.node}/costs',
        'map_subscribe_transient_local': True,
    }
    return True


def _shun_the_unseen(costmap: dict, humble: bool) -> None:
    """Keep the planner from taking unseen ground for the cheapest."""
    costmap['track_unknown_space'] = True
    if not humble:  # Its layers have no way to leave unknown cells alone.
        costmap[_LAYER]['combination_method'] = 2


def _monitor(costmap: dict, humble: bool) -> dict:
    return {
        'base_frame_id': costmap.get('robot_base_frame', 'base_link'),
        'odom_frame_id': costmap.get('global_frame', 'odom'),
        'cmd_vel_in_topic': 'cmd_vel' if humble else 'cmd_vel_smoothed',
        'cmd_vel_out_topic': 'cmd_vel_safe' if humble else 'cmd_vel',
    }


def _add_zones(monitor: dict, settings: Nav2Settings, shape: dict, silence: float) -> None:
    source: dict[str, Any] = {'type': 'scan', 'topic': f'{settings.node}/scan'}
    if settings.distro == 'humble':
        monitor.setdefault('use_sim_time', False)  # Its launch file sets only keys that are there.
        monitor['source_timeout'] = 1e6  # It would ignore a late scan, even a blind one.
        few: dict[str, Any] = {'max_points': 1}  # With 0, its approach zone never lets go.
    else:
        source['source_timeout'] = round(settings.delay + silence, 2)
        few = {'min_points': 1, 'sources_names': [_SOURCE]}
    zones = {
        'terrain_blind': {
            'type': 'circle',
            'radius': round(1.5 * CONTACT, 3),
            'action_type': 'stop',
            **few,
        },
        'terrain_approach': shape
        | {
            'action_type': 'approach',
            'time_before_collision': round(1 + 2.5 * settings.delay, 2),
            'simulation_time_step': 0.1,
            **few,
        },
    }
    monitor['base_shift_correction'] = False  # It would move a blind scan out of its zone.
    monitor['observation_sources'] = [*_names(monitor, 'observation_sources', []), _SOURCE]
    monitor['polygons'] = [*_names(monitor, 'polygons', []), *zones]
    monitor |= {_SOURCE: source, **zones}


def _halt_on_silence(document: Document, prefix: str) -> None:
    controller, smoother = (document.find(n) for n in ('controller_server', 'velocity_smoother'))
    rate = _number(controller[1] if controller else {}, 'controller_frequency', 20.0) or 20.0
    parameters = smoother[1] if smoother else document.add(f'{prefix}velocity_smoother', {})
    timeout = round(max(3 / rate, 0.1), 2)
    parameters['velocity_timeout'] = min(_number(parameters, 'velocity_timeout', 1.0), timeout)


def _names(parameters: dict, key: str, default: list[str]) -> list[str]:
    """Return a list of the user's own names. Those from an earlier merge leave the file."""
    names = parameters.get(key, default)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'{key} must be a list of names, not {names!r:.60}')
    ours = {_SOURCE, _LAYER, _VOXELS, _COSTS, 'terrain_blind', 'terrain_approach', 'terrain_stop'}
    for name in ours.intersection(names):
        parameters.pop(name, None)
    return [name for name in names if name not in ours]


def _block(parameters: dict, key: str) -> dict:
    block = parameters.get(key)
    return block if isinstance(block, dict) else {}


def _number(parameters: dict, key: str, default: float) -> float:
    try:
        return float(parameters.get(key, default))
    except (TypeError, ValueError):
        raise InputError(f'{key} must be a number, not {parameters[key]!r:.60}') from None
