"""The baseline of benchmarks/node.py: a node that answers each frame with a blank mask."""

import array

from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image


class Blank(Node):
    def __init__(self):
        super().__init__('terrain_al')
        self._masks = self.create_publisher(Image, '~/mask', 5)
        self.create_subscription(Image, 'image', self._answer, 1)
        for kind, topic in (Image, 'depth'), (CameraInfo, 'camera_info'), (Odometry, 'odom'):
            self.create_subscription(kind, topic, lambda _: None, 1)

    def _answer(self, frame):
        mask = Image(header=frame.header, height=frame.height, width=frame.width)
        mask.encoding, mask.step = 'mono8', frame.width
        mask.data = array.array('B', bytes(frame.height * frame.width))
        self._masks.publish(mask)
