import re
import runpy
from pathlib import Path

import pytest
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python

from terrain_al import Config, Session
from terrain_al.ros.parameters import declared
from terrain_al.ros.settings import NODE_SETTINGS

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / 'config' / 'terrain_al.yaml'
DECLARED = declared(*NODE_SETTINGS)


def values(graph):
    response = graph.call(GetParameters, '/terrain_al/get_parameters', names=list(DECLARED))
    return dict(zip(DECLARED, map(parameter_value_to_python, response.values), strict=True))


def test_the_shipped_yaml_and_the_reference_match_the_declarations():
    for path, text in runpy.run_path(str(ROOT / 'docs' / 'generate.py'))['generated']().items():
        assert path.read_text() == text, f'{path.name} is out of date: run make docs'


def test_the_yaml_with_every_line_uncommented_gives_the_defaults_with_descriptors(graph, tmp_path):
    text, count = re.subn(r'(?m)^    # ([a-z0-9_.]+: \S+)$', r'    \1', SHIPPED.read_text())
    assert count == len(DECLARED) - 1
    (tmp_path / 'all.yaml').write_text(text)
    graph.start('--params-file', str(tmp_path / 'all.yaml'))
    assert values(graph) == {name: setting.default for name, setting in DECLARED.items()}
    response = graph.call(DescribeParameters, '/terrain_al/describe_parameters', names=[*DECLARED])
    for descriptor, setting in zip(response.descriptors, DECLARED.values(), strict=True):
        ranges = [*descriptor.integer_range, *descriptor.floating_point_range]
        assert descriptor.description == setting.help
        assert [(r.from_value, r.to_value) for r in ranges] == (
            [] if setting.low is None else [(setting.low, setting.high)]
        )


def test_only_what_is_set_overrides_the_preset_and_nothing_changes_at_run_time(graph):
    graph.start('--params-file', str(SHIPPED), preset='paper', lambda2=1, **{'camera.height': 1})
    change = Parameter('lambda2', value=2.0).to_parameter_msg()
    [result] = graph.call(SetParameters, '/terrain_al/set_parameters', parameters=[change]).results
    assert not result.successful
    found = values(graph)
    assert found['lambda1'] == Config.paper().lambda1 != Config().lambda1
    assert repr(found['lambda2']) == repr(found['camera.height']) == '1.0'


@pytest.mark.parametrize(
    ('assignment', 'message'),
    [
        ('pool_sise:=300', 'no parameter pool_sise: did you mean pool_size?'),
        ('camera.height:=-1', 'camera.height must be from'),
        ('lambda1:=.nan', 'lambda1 must be from'),
        ('console:=maybe', 'console must be true or false'),
        ('body:=[[0, 1], [1, 1], [1, 0]]', 'body'),
    ],
)
def test_a_wrong_parameter_is_named_in_one_line_at_the_start(graph, assignment, message):
    node = graph.start('-p', assignment)
    assert node.wait() == 1
    assert message in node.log.splitlines()[-1]
    assert 'Traceback' not in node.log


def test_a_plain_launch_keeps_and_shows_a_frozen_sessions_settings(graph, taught):
    body = '[[0, 0.9], [1, 0.9], [1, 1]]'
    with Session(taught, Config.paper(body=body, svm_c=3)) as session:
        session.freeze()
    before = taught.read_bytes()
    node = graph.start('--params-file', str(SHIPPED), session=taught, seed=8)
    found = values(graph)
    assert [found[name] for name in ('preset', 'body', 'svm_c', 'seed')] == ['paper', body, 3, 8]
    assert re.search(r'WARN.*seed is changed from 0 to 8 for this run', node.log)
    assert node.stop() == 0 and taught.read_bytes() == before
