"""The places of the robot's sensors, from TF. Importing this needs tf2_ros."""

import tf2_ros
from geometry_msgs.msg import Transform
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from terrain_al.errors import InputError
from terrain_al.logs.messages import stamp_ns

_JUMP_NS = 1_000_000_000


class Links(tf2_ros.TransformListener):
    """Listens in the node's own executor, and starts afresh when a looped bag turns time back."""

    def __init__(self, node: Node, base_frame: str) -> None:
        self._base_frame = base_frame
        self._moving: dict[str, bool] = {}  # By the frame that was asked for.
        self._stamps: dict[str, int] = {}
        self._hearing = True
        super().__init__(tf2_ros.Buffer(), node)

    def callback(self, data: TFMessage) -> None:
        # The buffer would refuse all that follows a loop as too old. Static transforms survive.
        stamps = {link.child_frame_id: stamp_ns(link.header) for link in data.transforms}
        if any(self._stamps.get(child, 0) - stamp > _JUMP_NS for child, stamp in stamps.items()):
            self.buffer.clear()
            self._stamps.clear()
        self._stamps.update(stamps)
        super().callback(data)

    def find(self, header: Header) -> tuple[Transform, bool]:
        """Return a frame's place in the base frame at a stamp, and whether that ever changes.

        It does not wait, but raises an InputError.
        """
        frames = self._base_frame, header.frame_id.lstrip('/')
        try:
            found = self.buffer.lookup_transform_core(*frames, Time.from_msg(header.stamp))
            latest = self.buffer.lookup_transform_core(*frames, Time())
        except tf2_ros.TransformException as error:
            self._hear_moving_links(frames[1], True)
            raise InputError(' '.join(str(error).split())) from error
        # Only a chain of static links has no stamp, unless someone leaves them off on /tf.
        moves = stamp_ns(latest.header) > 0
        self._hear_moving_links(frames[1], moves or 0 in self._stamps.values())
        return found.transform, moves

    def _hear_moving_links(self, frame: str, moving: bool) -> None:
        """Leave /tf while all is rigid: a robot's odometry can cost more than the masks."""
        self._moving[frame] = moving
        wanted = any(self._moving.values())
        if wanted and not self._hearing:
            self.tf_sub = self.node.create_subscription(TFMessage, '/tf', self.callback, 100)
        elif self._hearing and not wanted:
            self.node.destroy_subscription(self.tf_sub)
        self._hearing = wanted
