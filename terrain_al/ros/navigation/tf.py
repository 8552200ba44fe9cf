"""The camera's mount from TF. Importing this needs tf2_ros."""

import tf2_ros
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from terrain_al.errors import InputError
from terrain_al.geometry.mount import Mount
from terrain_al.ros.messages import stamp_ns

_LOWEST = 0.02  # Metres.
_JUMP_NS = 1_000_000_000


class MountListener(tf2_ros.TransformListener):
    """Listens in the node's own executor, and starts afresh when a looped bag turns time back."""

    def __init__(self, node: Node, base_frame: str, ground_z: float) -> None:
        self._base_frame, self._ground_z = base_frame, ground_z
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

    def mount(self, header: Header) -> Mount:
        """Return the mount at an image's stamp without waiting, or raise an InputError."""
        frames = self._base_frame, header.frame_id.lstrip('/')
        try:
            found = self.buffer.lookup_transform_core(*frames, Time.from_msg(header.stamp))
            latest = self.buffer.lookup_transform_core(*frames, Time())
        except tf2_ros.TransformException as error:
            self._hear_moving_links(True)
            raise InputError(
                f'no mount: publish TF from {self._base_frame} to {header.frame_id!r}, '
                f'or set camera.height and camera.pitch ({" ".join(str(error).split())})'
            ) from error
        # Only a chain of static links has no stamp, unless someone leaves them off on /tf.
        self._hear_moving_links(stamp_ns(latest.header) > 0 or 0 in self._stamps.values())
        mount = Mount.from_transform(found.transform, self._ground_z)
        if not mount.height >= _LOWEST:
            raise InputError(
                f'no mount: TF puts the camera {mount.height:.2f} m above the ground: '
                f'set ground_z to the z of the ground in {self._base_frame}'
            )
        return mount

    def destroy(self) -> None:
        self.unregister()

    def _hear_moving_links(self, wanted: bool) -> None:
        """Leave /tf while the mount is rigid: a robot's odometry can cost more than the masks."""
        if wanted and not self._hearing:
            self.tf_sub = self.node.create_subscription(TFMessage, '/tf', self.callback, 100)
        elif self._hearing and not wanted:
            self.node.destroy_subscription(self.tf_sub)
        self._hearing = wanted
