"""The console's way to pause a `replay_node` in the same namespace."""

from rclpy.node import Node
from std_msgs.msg import String

from terrain_al.console.player import Player

TOPIC = 'replay/playback'


class RemotePlayer(Player):
    """Passes the page's wishes on, and is `present` while a replay listens."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self._node, self._verbs = node, node.create_publisher(String, TOPIC, 10)

    @property
    def present(self) -> bool:
        return self._verbs.get_subscription_count() > 0

    def obey(self, verb: str) -> None:
        super().obey(verb)
        self._verbs.publish(String(data=verb))

    def destroy(self) -> None:
        self._node.destroy_publisher(self._verbs)
