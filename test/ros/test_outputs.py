import numpy as np
from sensor_msgs.msg import Image

from terrain_al.ros.outputs import ImageOutput


def test_a_picture_is_drawn_only_while_someone_subscribes(graph):
    output = ImageOutput(graph.node, 'picture', compressed=True)
    drawn = []

    def draw():
        drawn.append(np.zeros((4, 4, 3), np.uint8))
        return drawn[-1]

    output.publish(graph.header(), draw)
    assert not drawn
    received = graph.listen(Image, 'picture')
    graph.until(lambda: output.wanted)
    output.publish(graph.header(), draw)
    assert len(graph.until(lambda: received)) == len(drawn) == 1
