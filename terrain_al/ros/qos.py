"""The named QoS profiles. All are reliable, which serves both kinds of reader."""

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile

# Writers keep a few images, so that one still in flight is not overwritten by the next.
IMAGES = QoSProfile(depth=5)
ANSWERS = QoSProfile(depth=1000)
QUESTIONS = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Fast DDS repairs a lost message at once only while the writer's history is full, and otherwise
# every 3 s. A sender that waits for each acknowledgement needs no more than this.
ONE_ANSWER = QoSProfile(depth=1)
# A scripted operator that starts after the replay still needs the earlier frames' true masks.
TRUTH = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DIAGNOSTICS = QoSProfile(depth=10)

LAST_DELIVERY = Duration(seconds=2)  # How long an ending node waits for its readers.


def question_history(batch_size: int) -> QoSProfile:
    """Return the node's side of QUESTIONS: a few rounds, so that old markers soon leave it."""
    return QoSProfile(depth=max(3 * batch_size, 15), durability=QUESTIONS.durability)
