"""One camera's side of the node: the path of a frame from its topics to its mask and its scan."""

import contextlib
import dataclasses
import time
from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import Header

from terrain_al.errors import InputError
from terrain_al.frame import Frame
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.images.depth import decode_cloud, decode_depth
from terrain_al.images.drawing import overlay
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.pairing import check_registered
from terrain_al.model.base import Model, Segmentation
from terrain_al.ros.camera import CameraInput, FrameMeter, to_frame, topic_of
from terrain_al.ros.complaints import Complaints, one_line
from terrain_al.ros.configuration import AllSettings
from terrain_al.ros.depth import Arrival, DepthInput, DepthMessage
from terrain_al.ros.messages import seconds_of
from terrain_al.ros.navigation.calibration import Calibration
from terrain_al.ros.navigation.liveness import Liveness
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.ros.navigation.scanning import Scanning
from terrain_al.ros.outputs import ImageOutput
from terrain_al.ros.recent import RecentFrames
from terrain_al.session.worker import Worker
from terrain_al.shaping import Shaper


class Eye:
    """Publishes each frame's outputs, the most urgent first. Whatever fails, the node runs on."""

    def __init__(
        self, node: Node, name: str, settings: AllSettings, worker: Worker, navigation: Navigation
    ) -> None:
        self._node, self.name, self._settings, self._worker = node, name, settings.node, worker
        self._navigation = navigation
        self.recent = RecentFrames(
            settings.node.teach_memory * 10**6 // len(settings.cameras), name
        )
        self.show: Callable[[Frame, Segmentation], None] = lambda *_: None
        self.meter, self.liveness = FrameMeter(), Liveness(node)
        self.refusal = ''  # Why the last frame gave no mask.
        self.fault = ''  # Why the last frame's mask is all unknown.
        self.depth_fault = ''  # Why the last frame had no relief, although depth counts.
        self.shaper = Shaper()
        self.camera: CameraInput | None = None
        self.depth: DepthInput | None = None
        self._complain = Complaints(node.get_logger().error)
        self._outputs = {
            each: ImageOutput(node, f'~/{topic_of(name, each)}', compressed=each == 'overlay')
            for each in ['mask', 'confidence', 'overlay']
            + ['kinds'] * bool(worker.snapshot.model.kinds)
        }
        self._calibration = Calibration(node, name, settings.of_camera(name)[0].camera_image)
        self.scanning = Scanning(node, name, navigation, self._calibration)
        self._body: str | None = None

    def configure(self, settings: AllSettings) -> None:
        """Follow new settings from the next frame on."""
        own, self._body = settings.of_camera(self.name)
        self.scanning.configure(own)

    def optics(self, frame: Frame) -> tuple[Lens, Mount]:
        """Return a frame's lens, and what is known of its mount. Any thread may ask."""
        return self._calibration.known_lens(
            frame.bgr.shape[1::-1]
        ), self.scanning.last_mount or self.scanning.settings.mount

    @property
    def silent(self) -> bool:
        """Whether frames have stopped coming."""
        return self.meter.age > self._settings.frame_timeout

    def check(self) -> None:
        """Bring the meter up to date, and look at the publishers."""
        assert self.camera and self.depth
        self.meter.update()
        self.camera.check(flowing=self.meter.rate > 0)
        self.depth.check()

    def open(self) -> None:
        """Subscribe to the camera."""
        node, settings = self._node, self._settings
        topics: dict[type, str] = {
            Image: topic_of(self.name, 'depth'),
            PointCloud2: topic_of(self.name, 'points'),
        }
        self.depth = DepthInput(node, topics, self._take, use=settings.use_depth)
        self.depth.skipped = self._count
        self.camera = CameraInput(
            node, topic_of(self.name, 'image'), settings.image_transport, self.depth.on_frame
        )
        self.meter.restart()
        node.get_logger().info(f'Reading frames from {self.camera.topic}')

    def close(self) -> None:
        """Unsubscribe."""
        if self.camera and self.depth:
            self.camera.destroy()
            self.depth.destroy()
        self.camera = self.depth = None

    def destroy(self) -> None:
        self.close()
        for output in self._outputs.values():
            output.destroy()
        self._calibration.destroy()
        self.scanning.destroy()

    def _take(self, arrival: Arrival, depth: DepthMessage | None, depth_fault: str) -> None:
        message, model = arrival[0], self._worker.snapshot.model
        header, self.depth_fault = message.header, depth_fault
        try:
            pose = self._navigation.motion.pose(seconds_of(header, self._node))
            frame = to_frame(message, self.name, pose=pose, body=self._body)
            frame = self._placed(frame, header, depth, model)
            scan_header, result = self.liveness.judge(frame, header), model.segment(frame)
            usable = not (result.fault or self.liveness.false)
            if self.liveness.false or self.depth_fault:
                result = Segmentation.unknown(frame, self.depth_fault or self.liveness.fault)
            self._outputs['mask'].publish(header, lambda: result.mask)
        except Exception as error:
            self.refusal = one_line(error)
            self.meter.refused += 1
            self._count(arrival)
            self._complain(f'Refused a frame{f" of {self.name}" * bool(self.name)}: {self.refusal}')
            return
        self.refusal, self.fault = '', result.fault
        self.meter.add(stamp_ns(header), arrival[1], time.monotonic() - arrival[1])
        if self.depth_fault:
            self.scanning.abandon(InputError(self.depth_fault))
        else:
            looks = np.zeros_like(result.mask) if self.liveness.fault else result.looks
            self.scanning.add(scan_header, frame, looks, result, model)
        self.recent.add(message)
        self.show(frame, result)
        if usable:
            self._worker.offer(frame)
        try:
            if model.kinds:
                self._outputs['kinds'].publish(header, lambda: result.kinds)
            self._outputs['confidence'].publish(header, lambda: result.confidence)
            self._outputs['overlay'].publish(header, lambda: overlay(frame.bgr, result.kinds))
        except Exception as error:
            self._complain(f'Could not draw a picture: {one_line(error)}')

    def _count(self, arrival: Arrival) -> None:
        self.meter.add(stamp_ns(arrival[0].header), arrival[1], 0.0)

    def _placed(
        self, frame: Frame, header: Header, depth: DepthMessage | None, model: Model
    ) -> Frame:
        """Return the frame with its lens, mount and relief, if anything needs those."""
        if depth is None and not self._settings.self_teach:
            return frame
        try:
            lens = self._calibration.lens(frame.bgr.shape[1::-1])
            frame = dataclasses.replace(frame, lens=lens)
            with contextlib.suppress(InputError):  # The depth can tell the mount.
                latest = self.scanning.mount(Header(frame_id=header.frame_id))
                frame = dataclasses.replace(frame, mount=latest)
            return frame if depth is None else self._shaped(frame, header, depth, model)
        except InputError as error:
            if depth is not None:
                self.depth_fault = one_line(error)
            return frame

    def _shaped(self, frame: Frame, header: Header, depth: DepthMessage, model: Model) -> Frame:
        settings, shaper = self.scanning.settings, self.shaper
        shaper.robot, shaper.placed, shaper.body = (
            settings.robot,
            settings.mount,
            model.body_in(frame),
        )
        if isinstance(depth, Image):
            check_registered(depth.header.frame_id, header.frame_id)
            return shaper.shape(dataclasses.replace(frame, depth=decode_depth(depth)))
        points = decode_cloud(depth)
        if depth.header.frame_id.lstrip('/') != header.frame_id.lstrip('/'):
            mount = frame.mount or self.scanning.mount(header)
            points = self._navigation.mounts.in_base(points, depth.header.frame_id)
            then = self._navigation.motion.pose(seconds_of(depth.header, self._node))
            points = mount.seen(
                frame.pose.towards(then).carry(points) if frame.pose and then else points
            )
        return shaper.shape(dataclasses.replace(frame, points=points))
