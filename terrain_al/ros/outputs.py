"""Image topics that cost nothing while nobody subscribes."""

from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from terrain_al.ros import qos
from terrain_al.ros.messages import to_image, to_jpeg


class ImageOutput:
    """An image topic and, for pictures that people look at, its `/compressed` topic."""

    def __init__(self, node: Node, topic: str, *, compressed: bool = False) -> None:
        self._node = node
        self._outlets = [(node.create_publisher(Image, topic, qos.IMAGES), to_image)]
        if compressed:
            name = f'{node.resolve_topic_name(topic)}/compressed'
            self._outlets.append(
                (node.create_publisher(CompressedImage, name, qos.IMAGES), to_jpeg)
            )

    @property
    def wanted(self) -> bool:
        """Whether anyone subscribes."""
        return any(publisher.get_subscription_count() for publisher, _ in self._outlets)

    def publish(self, header: Header, draw: Callable[[], np.ndarray]) -> None:
        """Publish what `draw` returns. It is called only if someone subscribes."""
        pixels = None
        for publisher, convert in self._outlets:
            if publisher.get_subscription_count():
                pixels = draw() if pixels is None else pixels
                publisher.publish(convert(pixels, header))

    def destroy(self) -> None:
        for publisher, _ in self._outlets:
            self._node.destroy_publisher(publisher)
