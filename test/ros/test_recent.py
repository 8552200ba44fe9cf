import numpy as np
import pytest
from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from terrain_al import InputError
from terrain_al.ros.messages import to_image
from terrain_al.ros.recent import RecentFrames


def frame(second, value):
    return to_image(np.full((10, 10), value, np.uint8), Header(stamp=Time(sec=second)))


def test_the_oldest_frames_leave_when_the_memory_is_used_up():
    recent = RecentFrames(350)
    for second in range(10):
        recent.add(frame(second, second))
    assert recent.find(frame(7, 0).header).data[0] == 7
    with pytest.raises(InputError, match='none of the last 3 frames'):
        recent.find(frame(6, 0).header)


def test_a_stamp_is_ambiguous_only_if_its_frames_differ():
    recent = RecentFrames(1000)
    for message in (frame(1, 5), frame(1, 5), frame(0, 5), frame(0, 6)):
        recent.add(message)
    assert recent.find(frame(1, 0).header).data[0] == 5
    with pytest.raises(InputError, match='several different frames'):
        recent.find(Header())
