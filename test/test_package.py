import os
import re
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from sensor_msgs.msg import Image
from support.ros import graph  # noqa: F401

import terrain_al

ROOT = Path(__file__).parent.parent


def test_the_module_and_the_manifest_have_one_version():
    assert terrain_al.__version__ == ElementTree.parse(ROOT / 'package.xml').findtext('version')


def test_rviz_shows_only_topics_that_the_node_publishes(graph):  # noqa: F811
    displays = yaml.safe_load((ROOT / 'config/terrain_al.rviz').read_text())
    topics = [d['Topic']['Value'] for d in displays['Visualization Manager']['Displays'][1:]]
    assert len(topics) == 5
    graph.start()
    graph.until(lambda: all(map(graph.node.count_publishers, topics)))


def test_the_executables_that_colcon_installed_make_masks(graph):  # noqa: F811
    if 'TERRAIN_AL_INSTALLED' not in os.environ:
        pytest.skip("set TERRAIN_AL_INSTALLED to the package's prefix in a colcon workspace")
    prefix = Path(os.environ['TERRAIN_AL_INSTALLED'])
    assert prefix in Path(terrain_al.__file__).parents
    for folder in ('launch', 'config'):
        for path in (ROOT / folder).glob('*.*'):
            assert (prefix / 'share/terrain_al' / folder / path.name).is_file()
    executables = prefix / 'lib/terrain_al'
    shipped = prefix / 'share/terrain_al/config/terrain_al.yaml'
    arguments = ['-r', '__ns:=/replay', '-p', 'console:=true', '-p', 'console_port:=0']
    node = graph.run(
        [executables / 'terrain_node', '--ros-args', '--params-file', shipped, *arguments]
    )
    for name in ('replay_node', 'operator_node'):
        graph.run([executables / name])
    masks = graph.listen(Image, '/replay/terrain_al/mask')
    graph.until(lambda: masks and any(masks[-1].data))
    with urllib.request.urlopen(re.search(r'http://127\S+', node.log)[0]) as page:
        assert b'<html' in page.read()
    assert node.stop() == 0
    assert graph.run([executables / 'terrain-al', '--help']).wait() == 0
