import copy

import pytest
import yaml

from terrain_al.cli import main

LIDAR = {
    'plugin': 'nav2_costmap_2d::VoxelLayer',
    'observation_sources': 'scan',
    'scan': {'topic': '/scan'},
}
COSTMAP = {
    'robot_radius': 0.3,
    'plugins': ['lidar', 'margin'],
    'lidar': LIDAR,
    'margin': {'plugin': 'nav2_costmap_2d::InflationLayer'},
}
MONITOR = {
    'polygons': ['mine'],
    'mine': {'type': 'circle'},
    'observation_sources': ['scan'],
    'source_timeout': 1.0,
}
OWN = {
    'amcl': {'ros__parameters': {'alpha1': 1e-10, 'name': 'été', 'label': '5', 'empty': None}},
    'local_costmap': {'local_costmap': {'ros__parameters': COSTMAP}},
    'global_costmap': {'global_costmap': {'ros__parameters': COSTMAP}},
    'collision_monitor': {'ros__parameters': MONITOR},
}
TEXT = yaml.safe_dump(OWN, allow_unicode=True)  # The second costmap is an alias of the first.


def block(tree, node):
    inner = tree[node]
    return inner.get(node, inner)['ros__parameters']


@pytest.fixture
def merged(tmp_path, capsys):
    def run(content=TEXT, *options, fails=''):
        source, out = tmp_path / 'own.yaml', tmp_path / 'new.yaml'
        content = yaml.safe_dump(content) if isinstance(content, dict) else content
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        out.unlink(missing_ok=True)
        words = ['nav2', source, '--out', out, '--height', 0.6, '--pitch', 0.2, '--distro', 'jazzy']
        assert main([*map(str, [*words, *options])]) == bool(fails)
        if fails:
            assert fails in capsys.readouterr().err and not out.exists()
            return None
        assert '*id' not in out.read_text()  # ROS cannot read an alias.
        assert 'null' not in out.read_text()
        return yaml.safe_load(out.read_text())

    return run


def with_costmap(**changes):
    own = copy.deepcopy(OWN)
    costmap = block(own, 'local_costmap')
    costmap |= changes
    for name in [name for name, value in changes.items() if value is None]:
        del costmap[name]
    return own


def test_the_users_layers_sources_zones_and_other_nodes_are_kept(merged):
    new = merged()
    for name in 'local_costmap', 'global_costmap':
        assert block(new, name)['plugins'] == ['lidar', 'terrain_layer', 'margin']
        assert block(new, name)['lidar'] == LIDAR
    monitor = block(new, 'collision_monitor')
    assert monitor['polygons'][0] == 'mine' and monitor['observation_sources'] == [
        'scan',
        'terrain',
    ]
    assert new['amcl'] == OWN['amcl'] and monitor['source_timeout'] == 1


def test_its_own_output_and_a_file_as_editors_save_it_give_the_same(merged):
    new = merged()
    assert merged(new) == new
    for encoding in 'utf-8-sig', 'utf-16':
        assert merged(f'# Mine\n---\n{TEXT}'.replace('\n', '\r\n').encode(encoding)) == new


def test_free_beams_never_mark_and_the_scan_never_clears_the_blind_zone(merged):
    layer = block(merged(TEXT, '--fov-width', 80, '--fov-height', 64.4), 'local_costmap')[
        'terrain_layer'
    ]
    assert layer['ends']['marking'] and not layer['ends']['clearing']
    assert 'inf_is_valid' not in layer['ends'] and 0 < layer['ends']['expected_update_rate'] <= 0.5
    assert not layer['ground']['marking'] and 0.82 <= layer['ground']['raytrace_min_range'] < 0.9
    assert (
        layer['free']['topic'] == '/terrain_al/free' and 'raytrace_min_range' not in layer['free']
    )


@pytest.mark.parametrize('distro', ['jazzy', 'humble'])
def test_a_blind_scan_stops_the_robot_however_late_it_is(merged, distro):
    new = merged(TEXT, '--distro', distro)
    monitor = block(new, 'collision_monitor')
    assert monitor['base_shift_correction'] is False and monitor['terrain_blind']['radius'] > 0.05
    assert monitor['terrain_approach']['radius'] == 0.3  # The node reports nothing nearer.
    if distro == 'humble':
        assert monitor['source_timeout'] > 3600 and monitor['use_sim_time'] is False
        assert block(new, 'velocity_smoother')['velocity_timeout'] <= 0.2
    else:
        assert 0.4 < monitor['terrain']['source_timeout'] <= 0.5


def test_a_costmap_with_the_default_layers_keeps_them(merged):
    costmap = block(
        merged(with_costmap(plugins=None, static_layer={'enabled': False})), 'local_costmap'
    )
    assert costmap['plugins'] == [
        'static_layer',
        'obstacle_layer',
        'terrain_layer',
        'inflation_layer',
    ]
    assert costmap['static_layer'] == {'plugin': 'nav2_costmap_2d::StaticLayer', 'enabled': False}


def test_a_footprint_is_followed_and_gives_the_node_its_radius(merged, capsys):
    new = merged(with_costmap(footprint='[[0.5, 0.2], [0.5, -0.2], [-0.4, -0.2], [-0.4, 0.2]]'))
    assert 'footprint_topic' in block(new, 'collision_monitor')['terrain_approach']
    assert 'robot.radius:=0.2,' in capsys.readouterr().out


def test_a_missing_monitor_is_added_in_the_robots_namespace_and_announced(merged, capsys):
    own = {
        f'/r1/{n}/{n}': {'ros__parameters': COSTMAP} for n in ('local_costmap', 'global_costmap')
    }
    monitor = merged(own, '--node', '/r1/terrain_al')['/r1/collision_monitor']['ros__parameters']
    assert monitor['terrain']['topic'] == '/r1/terrain_al/scan'
    assert 'had no Collision Monitor' in capsys.readouterr().out


@pytest.mark.parametrize(
    ('content', 'words'),
    [
        ('', 'has no local_costmap'),
        ('a:\n\tb: 1', 'line 2'),
        (TEXT.encode('latin-1'), 'not valid YAML'),
        (TEXT + 'amcl: {}', 'amcl is there twice'),
        ('a: &a {b: *a}', 'alias'),
        ({'a': OWN, 'b': OWN}, 'each robot a file'),
        (with_costmap(robot_radius=None), 'give --radius'),
        (with_costmap(footprint='[[1, 1]'), 'give --radius'),
        (with_costmap(plugins='lidar'), 'plugins must be a list'),
        ('#' * 2_000_000, 'over 1 MB'),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else '',
)
def test_a_file_that_cannot_be_merged_is_refused_with_the_cause(merged, content, words):
    merged(content, fails=words)


def test_nothing_is_overwritten_and_a_camera_that_sees_no_ground_is_refused(merged, tmp_path):
    merged(TEXT, '--out', tmp_path / 'own.yaml', fails='exists')
    assert (tmp_path / 'own.yaml').read_text() == TEXT
    merged(TEXT, '--pitch', -0.8, fails='sees no ground')


def test_with_depth_the_cloud_feeds_a_voxel_layer_which_goes_again_without(merged):
    tree = merged(TEXT, '--depth')
    costmap = block(tree, 'local_costmap')
    assert costmap['plugins'] == ['lidar', 'terrain_layer', 'terrain_voxel_layer', 'margin']
    assert costmap['terrain_voxel_layer']['ends']['topic'] == '/terrain_al/cloud'
    assert merged(tree) == merged(TEXT)


def test_costs_go_under_all_layers_of_a_rolling_costmap_and_of_no_other(merged, capsys):
    own = with_costmap(rolling_window=True)
    fixed = block(own, 'global_costmap') | {'rolling_window': False}
    own['global_costmap'] = {'global_costmap': {'ros__parameters': fixed}}
    new = merged(own, '--costs')
    local, wide = block(new, 'local_costmap'), block(new, 'global_costmap')
    assert local[local['plugins'][0]]['map_topic'] == '/terrain_al/costs'
    assert local['trinary_costmap'] is False and wide['plugins'][0] == 'lidar'
    assert 'The global costmap does not get the costs' in capsys.readouterr().out
    assert merged(new, '--costs') == new
