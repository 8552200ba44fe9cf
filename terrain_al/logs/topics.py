"""What the name of a camera's topic says, to the node and the bag reader alike."""

import re


def info_topic_of(image_topic: str) -> str:
    """Return the `camera_info` beside a raw or compressed image topic."""
    return image_topic.removesuffix('/compressed').rpartition('/')[0] + '/camera_info'


def is_rectified(image_topic: str) -> bool:
    """Tell whether the topic is named as image_proc and most drivers name rectified images."""
    return bool(re.search(r'(^|[/_])rect(ified)?([/_]|$)', image_topic))


def is_named(topic: str, wanted: str) -> bool:
    """Tell whether a user means that topic, with or without its slashes."""
    return topic.strip('/') == wanted.strip('/')
