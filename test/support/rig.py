"""A parked robot with two cameras that feed the real node. A crate stands 1.5 m behind it."""

import math

import support.ros  # noqa: F401  # isort: skip (it skips the tests where there is no ROS)

from sensor_msgs.msg import CameraInfo
from support.survey import box

from terrain_al import Lens, Mount, Pose
from terrain_al.ros.messages import to_camera_info
from terrain_al.ros.navigation.calibration import LATCHED
from terrain_al.simulation.render import Renderer

MOUNTS = {'front': Mount(0.6, 0.2), 'rear': Mount(0.5, 0.25, yaw=3.14)}
LENSES = {'front': Lens.pinhole(320, 240, math.radians(80)), 'rear': Lens.pinhole(320, 180, 1.4)}


class Rig:
    def __init__(self, graph, **parameters):
        self.cameras = {}
        given = {'robot.radius': 0.25, 'rear.body': '[[0.3, 1], [0.5, 0.9], [0.7, 1]]'}
        for (name, mount), rate in zip(MOUNTS.items(), (10, 7), strict=True):
            renderer = Renderer([box(-1.9)], LENSES[name])
            frames = [renderer.render(Pose(), mount, seed) for seed in range(3)]
            self.cameras[name] = graph.camera(f'/{name}/image', rate=rate).play(frames)
            infos = graph.node.create_publisher(CameraInfo, f'/{name}/camera_info', LATCHED)
            infos.publish(to_camera_info(LENSES[name], graph.header()))
            given |= {f'{name}.{part}': getattr(mount, part) for part in ('height', 'pitch', 'yaw')}
        self.node = graph.start(cameras='[front, rear]', **given | parameters)
