"""Whether the frames show the present. A camera can fail and still send pictures."""

from rclpy.node import Node
from std_msgs.msg import Header

from terrain_al.frame import Frame
from terrain_al.geometry.stuck import RepeatWatch

_OLDEST, _EARLIEST = 1.0, 0.5  # Seconds behind the node's clock, and ahead of it.
_RECORDED = 24 * 3600.0  # A frame this old can only come from a bag that plays with no clock.
_WAY_OUT = 'synchronise the clocks or, for a bag or a simulator, set use_sim_time'


class Liveness:
    """Judges each frame by its stamp, and by whether its picture changes.

    `fault` says why the last frame must not be driven by. `false` is set if its picture is surely
    not of its stamp. `remark` is for the diagnostics, and stops nothing.
    """

    def __init__(self, node: Node) -> None:
        self._clock = node.get_clock()
        self._repeats = RepeatWatch(simulated=node.get_parameter('use_sim_time').value)
        self.fault, self.false, self.remark = '', False, ''

    def judge(self, frame: Frame, header: Header) -> Header:
        """Judge a frame, and return the header for its scan: with no stamp, if that is wrong."""
        now = self._clock.now().nanoseconds / 1e9
        stamp = (frame.stamp_ns or 0) / 1e9 or now
        age = now - stamp if now else 0.0  # A simulated clock is 0 until it is first published.
        self.false, self.remark = False, ''
        if age > _RECORDED:
            self.remark = f'Nav2 will not drive by frames that are over a day old: {_WAY_OUT}'
        elif not -_EARLIEST <= age <= _OLDEST:
            what = f'over {_OLDEST:g} s old' if age > 0 else 'stamped in the future'
            self.fault = f'the frames are {what}: {_WAY_OUT}'
            return Header(frame_id=header.frame_id)
        self.fault = self._repeats.fault(frame.bgr, stamp, frame.pose)
        self.false = bool(self.fault and frame.pose)
        return header
