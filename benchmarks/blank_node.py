"""The baseline of benchmarks/node.py: a node that answers each frame with a blank mask."""

import array
import contextlib

import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image


def spin():
    rclpy.init()
    node = rclpy.create_node('terrain_al')
    masks = node.create_publisher(Image, '~/mask', 5)

    def answer(frame):
        mask = Image(header=frame.header, height=frame.height, width=frame.width)
        mask.encoding, mask.step = 'mono8', frame.width
        mask.data = array.array('B', bytes(frame.height * frame.width))
        masks.publish(mask)

    node.create_subscription(Image, 'image', answer, 1)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
