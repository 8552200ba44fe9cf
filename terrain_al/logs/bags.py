"""ROS 1 and ROS 2 bags."""

import logging
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from terrain_al.errors import InputError
from terrain_al.frame import Origin
from terrain_al.images.decoding import codec_named, decode_compressed, decode_image, video_refused
from terrain_al.images.masks import checked_mask
from terrain_al.logs.bag_depth import choose_depth, depth_topics, read_depth
from terrain_al.logs.files import blamed_on
from terrain_al.logs.log import Log, LogFrame
from terrain_al.logs.messages import COMPRESSED, IMAGE, stamp_ns
from terrain_al.logs.pairing import Pairing
from terrain_al.logs.rig import Rig
from terrain_al.logs.storage import Record, Storage
from terrain_al.logs.topics import is_named
from terrain_al.logs.unpacking import PACKED

TRUTH_SUFFIX = '/true_mask'  # Added to an image topic's name. A mask precedes its image.
_MOST_BAD_IN_A_ROW = 30
_VIDEOS = (
    'ffmpeg_image_transport_msgs/msg/FFMPEGPacket',
    'foxglove_msgs/msg/CompressedVideo',
    'theora_image_transport/msg/Packet',
)


class BagLog(Log):
    """One image topic of a bag, which may be split into `parts`. Frames are named by number."""

    def __init__(
        self,
        path: Path,
        parts: list[Path],
        topic: str | None = None,
        *,
        masks: bool = True,
        depth: str = '',
    ) -> None:
        self.name = (
            path.resolve().name if path.is_dir() else Path(path.name.removesuffix(PACKED)).stem
        )
        self._path, self._storage = path, Storage(parts)
        images = self._storage.topics(IMAGE, COMPRESSED)
        with blamed_on(path):
            for video in self._storage.topics(*_VIDEOS):
                if is_named(video.name, topic) if topic else not images:
                    raise video_refused(_codec(next(self._storage.records([video]))))
            depths = depth_topics(self._storage, images)
            names = {each.name for each in images if topic or each not in depths}
            self.topic = _choose_topic(sorted(names or {each.name for each in images}), topic)
            cameras = [each for each in images if each.name == self.topic]
            others = [each for each in depths if each not in cameras]
            self._depth = choose_depth(self._storage, others, cameras[0], depth)
        truths = [each for each in images if masks and each.name == self.topic + TRUTH_SUFFIX]
        self._topics, self.labelled = cameras + truths, bool(truths)
        self.has_depth = self._depth is not None
        self._length = sum(self._storage.counts[each] for each in cameras)
        if self._length > 1 and self._storage.duration_ns > 1000 * self._length:
            self.rate = round((self._length - 1) * 1e9 / self._storage.duration_ns, 3)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[LogFrame]:
        # A bad frame cannot be taken out of a bag as a file can from a folder, so it is passed
        # over, as the node would. The warning waits, in case the whole topic turns out bad.
        faults: list[str] = []
        any_good = False
        for index, ((record, mask), depth, _) in enumerate(self._paired()):
            source = f'{self._path}, frame {index} of {self.topic}'
            try:
                with blamed_on(source):
                    msg = record.message()
                    bgr = decode_image(msg) if msg.__msgtype__ == IMAGE else decode_compressed(msg)
            except InputError as error:
                faults.append(str(error))
                if len(faults) > _MOST_BAD_IN_A_ROW:
                    raise InputError(faults[0]) from None
                continue
            _warn_of(faults)
            any_good = True
            with blamed_on(source):
                truth = _truth(mask.message(), msg, bgr) if mask else None
            origin = Origin(stamp_ns=stamp_ns(msg.header), frame_id=msg.header.frame_id)
            around = self._rig.around(record, msg.header, (bgr.shape[1], bgr.shape[0]))
            if depth:
                with blamed_on(f'{self._path}, {depth.topic.name}'):
                    around |= read_depth(depth, self._rig, record, msg.header)
            yield LogFrame(bgr, truth, f'{index:06}', origin=origin, **around)
        if not any_good:
            raise InputError(faults[0] if faults else f'{self._path} has lost its messages')
        _warn_of(faults)

    @cached_property
    def _rig(self) -> Rig:
        return Rig(self._path, self._storage, self.topic)

    def _paired(self) -> Iterator[tuple[tuple[Record, Record | None], Record | None, float]]:
        """Yield each image with the mask just before it, and then its depth. Both may be None."""
        pairing: Pairing[tuple[Record, Record | None], Record] = Pairing()
        mask = None
        for record in self._storage.records([*self._topics, *filter(None, [self._depth])]):
            if record.topic == self._depth:
                yield from pairing.add_depth(record.seconds(), record)
            elif record.topic.name != self.topic:
                mask = record
            else:
                yield from (
                    pairing.add_frame(record.seconds(), (record, mask))
                    if self._depth
                    else [((record, mask), None, 0)]
                )
                mask = None
        yield from pairing.rest()


def _choose_topic(topics: list[str], wanted: str | None) -> str:
    cameras = [topic for topic in topics if not topic.endswith(TRUTH_SUFFIX)]
    if not cameras:
        raise InputError('the bag has no Image or CompressedImage messages: record the camera')
    listed = ', '.join(cameras)
    if wanted:
        for topic in cameras:
            if is_named(topic, wanted):
                return topic
        raise InputError(f'the bag has no image topic {wanted}: give --topic one of {listed}')
    if len(cameras) > 1:
        raise InputError(f'the bag has several image topics: give --topic one of {listed}')
    return cameras[0]


def _codec(packet: Record) -> str:
    """These types differ between releases, but name the codec just before or after the data."""
    places = packet.topic.kind.encode(), bytes(packet.data[-8:]), bytes(packet.data[:128])
    return next(filter(None, map(codec_named, places)), 'compressed')


def _truth(mask: Any, image: Any, bgr: np.ndarray) -> np.ndarray | None:
    if mask.header.stamp != image.header.stamp:
        return None
    if getattr(mask, 'encoding', None) != 'mono8':
        raise InputError(f'its mask is not mono8: write {TRUTH_SUFFIX} as a mono8 Image')
    return checked_mask(decode_image(mask)[..., 0], bgr)


def _warn_of(faults: list[str]) -> None:
    if faults:
        logging.getLogger(__name__).warning('skipped %d from %s', len(faults), faults[0])
        faults.clear()
