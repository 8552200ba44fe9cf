import os

import numpy as np
from sensor_msgs.msg import Image

from terrain_al.ros.demo.isolation import isolated_graph


def test_graphs_share_no_domain_with_each_other_or_the_user(monkeypatch):
    with isolated_graph() as first:
        monkeypatch.setenv('ROS_DOMAIN_ID', '150')
        with isolated_graph() as second:
            assert second['ROS_DOMAIN_ID'] not in (first['ROS_DOMAIN_ID'], '150')
    assert not os.path.exists(first['ROS_HOME'])


def test_a_frame_that_ends_like_a_statistics_trailer_arrives_whole(graph):
    graph.start()
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().show(np.full((480, 640, 3), 128, np.uint8))
    assert graph.until(lambda: masks)[0].width == 640
