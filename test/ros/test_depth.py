import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image, PointCloud2
from std_srvs.srv import Trigger
from support.rover import MOUNT, Rover, taught_session
from support.scene import expected, pixels
from support.shape import START, ahead, frame_of

from terrain_al import Mount, Shaper
from terrain_al.images.depth import as_millimetres, decode_cloud
from terrain_al.logs.messages import make_cloud
from terrain_al.logs.world import RoughLog
from terrain_al.ros.messages import make_message, to_image
from terrain_al.simulation.sensors import Lidar

TERRAIN = ahead(1.5, 0.1)
BOX, _ = frame_of(TERRAIN)


class DeepRover(Rover):
    """`depth(header)` returns the message that goes with each frame, `lag` frames later."""

    def __init__(self, graph, kind=Image, *, mount=MOUNT, **parameters):
        self.depths = graph.node.create_publisher(kind, '/depth' if kind is Image else '/points', 5)
        self.depth = lambda header: to_image(as_millimetres(BOX.depth), header)
        self.lag, self._waiting = 0, []
        parameters.setdefault('session', taught_session(graph))
        super().__init__(graph, use_sim_time=True, **mount, **parameters)

    def send(self, bgr, header=None):
        header = self.graph.header()
        stamp = super().send(bgr, header)
        self._waiting.append(self.depth(header))
        if len(self._waiting) > self.lag and (message := self._waiting.pop(0)):
            self.depths.publish(message)
        return stamp

    def finds_the_box(self):
        self.scans.clear()

        def found():
            ranges = (np.array(scan.ranges) for scan in self.scans[-1:])
            return any(abs(each[len(each) // 2] - 1.5) < 0.1 for each in ranges)

        return self.repeat(BOX.bgr, found)

    def error(self, words):
        """Wait for the scan to stop for that reason, and for the mask to claim nothing."""
        self.complaint(BOX.bgr, words)
        self.scans.clear()
        self.masks.clear()
        self.repeat(BOX.bgr, lambda: len(self.masks) > 2)
        assert not self.scans and not pixels(self.masks[-1]).any()
        assert words in self.graph.status('depth')['message']
        return self.graph.status('depth')['level'] == DiagnosticStatus.ERROR


@pytest.mark.parametrize('lag', [0, 2])
def test_depth_guards_the_mask_and_the_scan_and_gives_a_cloud(graph, lag):
    rover, clouds = DeepRover(graph), graph.listen(PointCloud2, '/terrain_al/cloud')
    rover.lag = lag
    rover.repeat(BOX.bgr, lambda: 'guards' in graph.status('depth')['message'])
    rover.finds_the_box()
    guarded = expected(graph.home / 'park.db', Shaper().shape(BOX))
    assert (
        np.mean(pixels(rover.masks[-1]) == guarded.mask)
        > 0.999
        > np.mean(guarded.looks == guarded.mask)
    )
    points = decode_cloud(rover.repeat(BOX.bgr, lambda: clouds)[-1])
    assert clouds[-1].header.frame_id == 'base_link' and 1.45 < points[:, 0].min() < 1.55


def test_points_do_too(graph):
    rover = DeepRover(graph, PointCloud2)
    points = Lidar([], TERRAIN, Mount(0.7)).sweep(START, np.random.default_rng(0))

    def cloud(frame):
        return lambda header: make_cloud(
            make_message, points, type(header)(stamp=header.stamp, frame_id=frame)
        )

    rover.depth = cloud('base_link')
    rover.finds_the_box()
    rover.depth = cloud('lidar')
    assert rover.error("publish TF from base_link to 'lidar'")


def test_with_no_mount_it_comes_from_the_depth(graph):
    rover = DeepRover(graph, mount={})
    rover.finds_the_box()
    status = rover.repeat(
        BOX.bgr, lambda: 'height' in graph.status('depth') and graph.status('depth')
    )
    assert (float(status['height']), float(status['pitch'])) == pytest.approx((0.6, 0.2), abs=0.01)


def test_a_mount_that_disagrees_is_named(graph):
    rover = DeepRover(graph, mount=MOUNT | {'camera.pitch': 0.35})
    assert rover.repeat(BOX.bgr, lambda: 'pitch 0.20' in graph.status('depth')['message'])


def test_bad_depth_is_an_error_that_stops_the_scan_until_it_mends(graph):
    rover = DeepRover(graph)
    good = rover.depth

    def stamped(seconds=0, frame='camera'):
        def make(header):
            message = good(type(header)(frame_id=frame))
            message.header.stamp.sec = header.stamp.sec + seconds
            message.header.stamp.nanosec = header.stamp.nanosec
            return message

        return make

    faults = {
        'only zeros': lambda header: to_image(np.zeros((240, 320), np.uint16), header),
        'cannot be registered': lambda header: to_image(np.ones((240, 424), np.uint16), header),
        'is not depth': lambda header: to_image(BOX.bgr, header),
        'not registered': stamped(frame='depth_optical'),
        'after its frame': stamped(seconds=-5),
        'no depth on /depth': lambda header: None,
    }
    for words, fault in faults.items():
        rover.finds_the_box()
        rover.depth = fault
        assert rover.error(words)
        rover.depth = good
    rover.finds_the_box()


def test_depth_that_was_asked_for_and_never_comes_is_an_error(graph):
    rover = DeepRover(graph, use_depth='always')
    rover.depth = lambda header: None
    assert rover.error('no depth on /depth')


def test_depth_can_be_ignored(graph):
    rover = DeepRover(graph, use_depth='never')
    assert rover.first_scan(BOX.bgr) and not graph.node.count_subscribers('/depth')


def test_the_node_teaches_itself_and_can_drop_what_it_learnt(graph):
    rover = DeepRover(graph, session=graph.home / 'new.db', self_teach=True)
    frames = iter(RoughLog(size=(320, 240), frames=600, rate=10))

    def taught():
        frame = next(frames)
        rover.depth = lambda header: to_image(as_millimetres(frame.depth), header)
        rover.send(frame.bgr)
        graph.spin(0.1)
        return rover.scans and int(graph.status('learning').get('robot_labels', 0)) > 1

    graph.until(taught)
    assert graph.status('learning')['ground'] == '0'
    graph.spin(1)
    assert graph.call(Trigger, '/terrain_al/drop_robot_labels').success
    graph.until(lambda: graph.status('learning')['ready'] == 'false')
