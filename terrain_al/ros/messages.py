"""Arrays and questions as ROS messages."""

from importlib import import_module
from typing import Any

import cv2
import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import ImageMarker

from terrain_al.frame import Origin
from terrain_al.geometry.lens import Lens
from terrain_al.images.windows import Box
from terrain_al.logs.messages import make_camera_info, make_header, make_image, stamp_ns
from terrain_al.session.records import Query

_JPEG_QUALITY = 80
_MARKER_LIFETIME = 3  # Seconds. Viewers forget a question that is no longer sent again.


def message_class(kind: str) -> Any:
    """Return the class of a type such as sensor_msgs/msg/Imu."""
    module, _, name = kind.replace('/', '.').rpartition('.')
    return getattr(import_module(module), name)


def make_message(kind: str, **fields: Any) -> Any:
    """Return a message of the named type."""
    return message_class(kind)(**fields)


def seconds_of(header: Header, node: Node) -> float:
    """Return a header's stamp in seconds, or the node's time if the driver does not stamp."""
    return (stamp_ns(header) or node.get_clock().now().nanoseconds) / 1e9


def to_header(origin: Origin) -> Header:
    """Return the header of the message that a frame came in."""
    return make_header(make_message, origin.stamp_ns or 0, origin.frame_id)


def to_image(pixels: np.ndarray, header: Header) -> Image:
    """Return an unpadded mono8 or bgr8 image."""
    return make_image(make_message, pixels, header)


def to_jpeg(pixels: np.ndarray, header: Header) -> CompressedImage:
    """Return a picture as image_transport's compressed plugin would send it."""
    encoded = cv2.imencode('.jpg', pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
    return _compressed(encoded, 'bgr8; jpeg compressed bgr8', header)


def to_png(mask: np.ndarray, header: Header) -> CompressedImage:
    """Return a mask, compressed without loss."""
    return _compressed(cv2.imencode('.png', mask)[1], 'mono8; png compressed ', header)


def _compressed(encoded: np.ndarray, description: str, header: Header) -> CompressedImage:
    message = CompressedImage(header=header, format=description)
    message.data.frombytes(encoded.tobytes())
    return message


def to_camera_info(lens: Lens, header: Header) -> CameraInfo:
    """Return the calibration of a lens."""
    return make_camera_info(make_message, lens, header)


def to_marker(query: Query) -> ImageMarker:
    """Return the outline of a question's window."""
    left, top, right, bottom = query.x, query.y, query.x + query.width, query.y + query.height
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return ImageMarker(
        header=to_header(query.origin),
        ns=query.origin.camera,
        id=query.id,
        type=ImageMarker.POLYGON,
        action=ImageMarker.ADD,
        scale=2.0,
        outline_color=ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0),
        lifetime=Duration(sec=_MARKER_LIFETIME),
        points=[Point(x=float(x), y=float(y)) for x, y in corners],
    )


def from_marker(marker: ImageMarker) -> Box:
    """Return a question's window."""
    first, _, opposite, _ = marker.points
    return Box(int(first.x), int(first.y), int(opposite.x - first.x), int(opposite.y - first.y))


def to_removal(query_id: int, origin: Origin) -> ImageMarker:
    """Return the marker that acknowledges an answer."""
    return ImageMarker(
        header=to_header(origin),
        ns=origin.camera,
        id=query_id,
        type=ImageMarker.POLYGON,
        action=ImageMarker.REMOVE,
    )
