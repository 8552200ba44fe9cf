"""What a bag holds beside its frames: the calibration, the mount, the odometry and the IMU."""

import contextlib
import logging
import operator
from bisect import bisect_right
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.logs.files import blamed_on
from terrain_al.logs.messages import BASE_FRAME, CAMERA_INFO, IMU, ODOMETRY, TF, stamp_ns
from terrain_al.logs.storage import Record, Storage, Topic
from terrain_al.logs.topics import info_topic_of, is_rectified
from terrain_al.logs.tracks import Track, Tree, When, numbers_of

_OLD_TF = 'tf/msg/tfMessage'
_INFO_FIELDS = ('width', 'height', 'binning_x', 'binning_y', 'roi', 'distortion_model')


class Rig:
    """Reads these topics ahead of the frames, since a frame may need a later message."""

    def __init__(self, path: Path, storage: Storage, camera: str) -> None:
        self._path, self._camera = path, camera
        self._warned: set[str] = set()
        self._infos: list[tuple[int, SimpleNamespace]] = []  # Each change, with its stamp.
        self._tree = Tree()
        self._base = BASE_FRAME
        self._imus: dict[str, Track] = {}  # By the IMU's frame.
        readers: dict[Topic, Callable[[Record, Any], None]] = {}
        for topic in storage.topics(CAMERA_INFO):
            if _words(topic.name) == _words(info_topic_of(camera)):
                readers[topic] = self._read_info
        for topic in storage.topics(TF, _OLD_TF):
            *namespace, name = _words(topic.name)
            if name in ('tf', 'tf_static') and _words(camera)[: len(namespace)] == namespace:
                readers[topic] = self._read_tf
        odometry = self._choose_odometry(storage.topics(ODOMETRY))
        self._odometry = Track(odometry.name if odometry else '')
        if odometry:
            readers[odometry] = self._read_odometry
        readers |= dict.fromkeys(storage.topics(IMU), self._read_imu)
        # The frames will meet any damage too, and name it.
        with contextlib.suppress(InputError), blamed_on(path):
            for record in storage.records(readers):
                try:
                    readers[record.topic](record, record.message())
                except InputError as error:
                    self._warn(f'skipped a message on {record.topic.name}', error)
        self._infos.sort(key=lambda change: change[0])

    def around(self, record: Record, header: Any, size: tuple[int, int]) -> dict[str, Any]:
        """Return the `lens`, `mount`, `pose` and `tilt` that are known for an image."""
        when = _when(record, header)
        finders: dict[str, Callable[[], Any]] = {
            'lens': lambda: self._lens(when, size),
            'mount': lambda: self._mount(when, header.frame_id),
            'pose': lambda: self._pose(when),
            'tilt': lambda: self._tilt(when),
        }
        found = {}
        for name, find in finders.items():
            try:
                found[name] = find()
            except InputError as error:
                self._warn(f'frames come without a {name}', error)
        return found

    def seen(
        self, points: np.ndarray, cloud: Record, of_cloud: Any, image: Record, of_image: Any
    ) -> np.ndarray:
        """Return a cloud's points in an image's optical frame, given their records and headers."""
        if of_cloud.frame_id.lstrip('/') == of_image.frame_id.lstrip('/'):
            return points
        then, now = _when(cloud, of_cloud), _when(image, of_image)
        lidar, camera = self._mount(then, of_cloud.frame_id), self._mount(now, of_image.frame_id)
        if not self._tree:
            raise InputError('the points cannot be placed: record /tf and /tf_static too')
        if not (lidar and camera):  # TF has not begun yet.
            return points[:0]
        points = lidar.placed(points)
        with contextlib.suppress(InputError):
            if (before := self._pose(then)) and (after := self._pose(now)):
                points = after.towards(before).carry(points)
        return camera.seen(points)

    def _choose_odometry(self, topics: list[Topic]) -> Topic | None:
        """Prefer the camera's own robot, and then the usual names, the fused estimate first."""

        def rank(topic: Topic) -> tuple[int, bool, bool]:
            words = _words(topic.name)
            shared = sum(takewhile(bool, map(operator.eq, words, _words(self._camera))))
            return shared, words[-1] == 'filtered', words[-1] == 'odom'

        chosen = max(topics, key=rank, default=None)
        if chosen and len(topics) > 1:
            others = ', '.join(topic.name for topic in topics if topic != chosen)
            self._warn(f'poses come from {chosen.name}', f'filter it out to use one of {others}')
        return chosen

    def _read_info(self, record: Record, message: Any) -> None:
        info = SimpleNamespace(**{name: getattr(message, name) for name in _INFO_FIELDS})
        for name in 'dkrp':
            setattr(info, name, getattr(message, name.upper() if record.ros1 else name).tolist())
        if not self._infos or info != self._infos[-1][1]:
            self._infos.append((_when(record, message.header).stamp_ns, info))

    def _read_tf(self, record: Record, message: Any) -> None:
        static = record.topic.name.endswith('_static')
        for link in message.transforms:
            try:
                self._tree.add(link, _when(record, link.header), static=static)
            except InputError as error:  # The message's other links may be the camera's.
                self._warn(f'skipped the TF of {link.child_frame_id}', error)

    def _read_odometry(self, record: Record, message: Any) -> None:
        self._base = message.child_frame_id.lstrip('/') or BASE_FRAME
        pose = message.pose.pose
        numbers = numbers_of(pose.position, pose.orientation)
        self._odometry.add(_when(record, message.header), numbers)

    def _read_imu(self, record: Record, message: Any) -> None:
        turn = message.orientation
        # These are the two ways in which a driver says that it measures no orientation.
        if message.orientation_covariance[0] != -1 and any((turn.x, turn.y, turn.z, turn.w)):
            numbers = numbers_of(None, turn)
            track = self._imus.setdefault(message.header.frame_id, Track(record.topic.name))
            track.add(_when(record, message.header), numbers)

    def _lens(self, when: When, size: tuple[int, int]) -> Lens | None:
        if not self._infos:
            return None
        later = bisect_right(self._infos, when.stamp_ns, key=lambda change: change[0])
        info = self._infos[max(later - 1, 0)][1]
        return Lens.from_info(info, size, rectified=is_rectified(self._camera))

    def _mount(self, when: When, frame: str) -> Mount | None:
        place = self._tree.find(self._base, frame, when) if self._tree else None
        if place is None:
            return None
        return Mount.from_matrix(place.rotation.as_matrix(), *place.position.tolist())

    def _pose(self, when: When) -> Pose | None:
        place = self._odometry.at(when) if self._odometry else None
        if place is None:
            return None
        x, y, _ = place.position.tolist()
        return Pose(x, y, float(place.rotation.as_euler('ZYX')[0]))

    def _tilt(self, when: When) -> tuple[float, float] | None:
        """Ask the first IMU that can be placed on the base."""
        errors = []
        for frame, track in self._imus.items():
            try:
                imu, base = track.at(when), self._tree.find(frame or self._base, self._base, when)
            except InputError as error:
                errors.append(error)
                continue
            if imu and base:
                _, pitch, roll = imu.then(base).rotation.as_euler('ZYX').tolist()
                return roll, pitch
        if errors:
            raise errors[0]
        return None

    def _warn(self, what: str, why: object) -> None:
        if what not in self._warned:
            self._warned.add(what)
            logging.getLogger(__name__).warning('%s: %s: %s', self._path, what, why)


def _when(record: Record, header: Any) -> When:
    return When(stamp_ns(header) or record.time_ns, record.time_ns)  # Some drivers do not stamp.


def _words(topic: str) -> list[str]:
    return topic.strip('/').split('/')
