"""A bag's depth images or point cloud: which topic serves a camera, and its messages in metres."""

import contextlib
import logging
from typing import Any

from terrain_al.errors import InputError
from terrain_al.images.depth import decode_cloud, decode_depth, is_depth
from terrain_al.logs.messages import CLOUD
from terrain_al.logs.pairing import check_registered
from terrain_al.logs.rig import Rig
from terrain_al.logs.storage import Record, Storage, Topic
from terrain_al.logs.topics import is_named


def first_message(storage: Storage, topic: Topic) -> Any:
    """Return a topic's first message, or None if that cannot be read."""
    with contextlib.suppress(InputError), contextlib.closing(storage.records([topic])) as records:
        return next(records).message()
    return None


def depth_topics(storage: Storage, images: list[Topic]) -> list[Topic]:
    """Return those of several image topics that hold depth."""
    return [each for each in images if len(images) > 1 and is_depth(first_message(storage, each))]


def choose_depth(storage: Storage, depths: list[Topic], camera: Topic, wanted: str) -> Topic | None:
    """Return the topic that is `wanted`, or else the one depth image that is registered."""
    offered = depths + storage.topics(CLOUD)
    names = ', '.join(each.name for each in offered)
    if wanted == 'none' or not (wanted or offered):
        return None
    if wanted:
        for topic in offered:
            if is_named(topic.name, wanted):
                return topic
        raise InputError(f'the bag has no depth or cloud topic {wanted}: it has {names or "none"}')
    frames = {
        topic: message.header.frame_id
        for topic in (camera, *depths)
        if (message := first_message(storage, topic))
    }
    registered = [each for each in depths if frames[each] == frames.get(camera)]
    if len(registered) == 1:
        return registered[0]
    logging.getLogger(__name__).warning('depth is not used, unless --depth names one of %s', names)
    return None


def read_depth(record: Record, rig: Rig, image: Record, header: Any) -> dict[str, Any]:
    """Return a frame's `depth` or `points`, given its image's record and header."""
    message = record.message()
    if record.topic.kind == CLOUD:
        return {'points': rig.seen(decode_cloud(message), record, message.header, image, header)}
    check_registered(message.header.frame_id, header.frame_id)
    return {'depth': decode_depth(message)}
