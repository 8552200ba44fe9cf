"""A robot in the rendered world, in real time: it obeys `cmd_vel`, with a camera and odometry."""

import collections
import math
import time

import numpy as np
from geometry_msgs.msg import Twist
from sensor_msgs.msg import Image

from terrain_al.geometry.pose import Pose
from terrain_al.images.depth import as_millimetres
from terrain_al.logs.log import LogFrame
from terrain_al.logs.messages import COMPANIONS, make_companions, stamp_ns
from terrain_al.ros.messages import make_message, message_class, to_camera_info, to_image
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import body_pitch
from terrain_al.simulation.sensors import stereo
from terrain_al.simulation.terrain import Terrain

TICK = 0.025  # Seconds.
ACCELERATION = np.array([2.5, 3.2])  # Nav2's default limits, in m/s² and rad/s².
NOTHING = np.zeros((32, 32), np.uint8)


class Robot:
    """Keeps to its last command for ever, so that only Nav2 can stop it.

    `spoil`, if set, changes each picture as it is taken.
    """

    def __init__(self, graph, lens, options, commands: str):
        self._graph, self._lens, self._options = graph, lens, options
        node, wanted = graph.node, {'camera_info', 'tf', 'odom', *['imu'] * options.imu}
        self._depths = node.create_publisher(Image, 'depth', 5)
        self._rng = np.random.default_rng(0)
        self._topics = {
            n: node.create_publisher(message_class(COMPANIONS[n]), n, 10) for n in wanted
        }
        self._images = node.create_publisher(Image, 'image', 5)
        node.create_subscription(Twist, commands, self._obey, 10)
        self._late = collections.deque()
        self.course, self.spoil, self._shift = None, None, 0.0
        self.pose, self.velocity, self.command = Pose(), np.zeros(2), np.zeros(2)
        self._last = self._began = time.monotonic()
        node.create_timer(TICK, self._move)
        node.create_timer(1 / options.rate, self._look)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def begin(self, course) -> tuple[float, float]:
        """Go to a course's start, far from the last in odom, and return its goal in odom."""
        self._shift += self.pose.x - course.start.x + 100
        self.course, self.pose, self.spoil = course, course.start, None
        self.velocity, self.command = np.zeros(2), np.zeros(2)
        self.clearance, self._began = math.inf, time.monotonic()
        self._late.clear()
        self.has_depth = self._options.senses != 'colour'
        self._empty = Renderer([], self._lens, Terrain(course.terrain.knots))
        return course.goal.x + self._shift, course.goal.y

    def _obey(self, twist):
        self.command = np.array([twist.linear.x, twist.angular.z])

    def _advance(self):
        step, self._last = time.monotonic() - self._last, time.monotonic()
        limit = ACCELERATION * step
        self.velocity += np.clip(self.command - self.velocity, -limit, limit)
        (x, y, heading), (ahead, turn) = self.pose, (self.velocity * step).tolist()
        heading += turn
        self.pose = Pose(x + ahead * math.cos(heading), y + ahead * math.sin(heading), heading)
        return self._graph.header()

    def _move(self):
        header = self._advance()
        tilt = (0.0, body_pitch(self.seconds)) if self.course and self._options.imu else None
        state = LogFrame(NOTHING, pose=self.pose._replace(x=self.pose.x + self._shift), tilt=tilt)
        messages = make_companions(make_message, state, stamp_ns(header))
        twist = messages['odom'].twist.twist
        twist.linear.x, twist.angular.z = self.velocity.tolist()
        for name, message in messages.items():
            self._topics[name].publish(message)
        while self._late and self._late[0][0] <= time.monotonic():
            _, image, depth = self._late.popleft()
            self._topics['camera_info'].publish(to_camera_info(self._lens, image.header))
            self._images.publish(image)
            if depth:
                self._depths.publish(depth)

    def _look(self):
        if self.course:
            header, due = self._advance(), time.monotonic() + self._options.delay
            (bgr, _, exact, _), depth = self.course.shoot(self.pose, self.seconds), None
            if self.has_depth:
                depth = to_image(as_millimetres(stereo(exact, self._lens, self._rng)), header)
            if self._options.senses == 'depth':  # The camera shows an empty park.
                bgr = self._empty.render(self.pose, self.course.mount, int(self.seconds * 100))[0]
            self._late.append(
                (due, to_image(self.spoil(bgr) if self.spoil else bgr, header), depth)
            )
            self.clearance = min(self.clearance, self.course.clearance(self.pose, self.seconds))
