"""Rigid transforms over time, and the tree of them that TF records."""

import math
from array import array
from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from terrain_al.errors import InputError

_LONGEST_GAP_NS = 10**9  # Nothing is interpolated across a longer silence.
_HOLD_NS = 10**8  # The first and last samples also serve for this long before and after.


class Rigid(NamedTuple):
    """A frame's place in another."""

    position: np.ndarray
    rotation: Rotation

    def then(self, inner: 'Rigid') -> 'Rigid':
        """Return the place of a frame that is at `inner` in this one."""
        position = self.position + self.rotation.apply(inner.position)
        return Rigid(position, self.rotation * inner.rotation)

    def inverse(self) -> 'Rigid':
        """Return the other frame's place in this one."""
        back = self.rotation.inv()
        return Rigid(-back.apply(self.position), back)


_SAME_PLACE = Rigid(np.zeros(3), Rotation.identity())


class When(NamedTuple):
    """A message's stamp, and its time of recording, which rises even if the stamps start again."""

    stamp_ns: int
    recorded_ns: int


def numbers_of(position: Any, quaternion: Any) -> tuple[float, ...]:
    """Return a position (None for the origin) and a quaternion from a message, as seven numbers."""
    at = (0.0, 0.0, 0.0) if position is None else (position.x, position.y, position.z)
    turn = quaternion.x, quaternion.y, quaternion.z, quaternion.w
    if not (math.isfinite(sum(at)) and 0.9 < math.hypot(*turn) < 1.1):
        raise InputError('it has a NaN, or a quaternion whose length is not 1: check its publisher')
    return at + turn


class Track:
    """One transform's samples, packed, since a drive has millions. `name` is for errors."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._stamps, self._numbers = array('q'), array('d')
        # Where the stamps started again, as when a simulator is reset: time recorded, and index.
        self._restarts: list[tuple[int, int]] = []
        self.moves = False

    def __len__(self) -> int:
        return len(self._stamps)

    def add(self, when: When, numbers: tuple[float, ...]) -> None:
        """Add a sample, unless it is a little out of order."""
        if self._stamps and when.stamp_ns <= self._stamps[-1]:
            if self._stamps[-1] - when.stamp_ns <= _LONGEST_GAP_NS:
                return
            self._restarts.append((when.recorded_ns, len(self)))
        self._stamps.append(when.stamp_ns)
        self._numbers.extend(numbers)
        self.moves = self.moves or numbers != tuple(self._numbers[:7])

    def sample(self, index: int) -> Rigid:
        """Return a sample by its number."""
        numbers = np.array(self._numbers[7 * index : 7 * index + 7])
        return Rigid(numbers[:3], Rotation.from_quat(numbers[3:]))

    def at(self, when: When) -> Rigid | None:
        """Return the transform, or None just off either end. Further off is an InputError."""
        run = bisect_right(self._restarts, (when.recorded_ns, len(self)))
        bounds = [0, *(index for _, index in self._restarts), len(self)]
        first, end = bounds[run : run + 2]
        index = bisect_left(self._stamps, when.stamp_ns, first, end)
        before, after = max(index - 1, first), min(index, end - 1)
        span = self._stamps[after] - self._stamps[before]
        if 0 < span <= _LONGEST_GAP_NS:
            return self._between(before, after, (when.stamp_ns - self._stamps[before]) / span)
        off, nearest = min((abs(self._stamps[i] - when.stamp_ns), i) for i in (before, after))
        if off <= _HOLD_NS:
            return self.sample(nearest)
        if not span and off <= _LONGEST_GAP_NS:  # A recorder joins its topics one by one.
            return None
        raise InputError(
            f'{self._name} has no message within {off / 1e9:.1f} s of a frame: '
            "check that it runs throughout, on the camera's clock"
        )

    def _between(self, before: int, after: int, share: float) -> Rigid:
        start, end = self.sample(before), self.sample(after)
        turn = Rotation.from_rotvec(share * (start.rotation.inv() * end.rotation).as_rotvec())
        return Rigid((1 - share) * start.position + share * end.position, start.rotation * turn)


class Tree:
    """The links of /tf and /tf_static."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[str, Track]] = {}  # A child's parent, and its place in that.

    def __len__(self) -> int:
        return len(self._links)

    def add(self, link: Any, when: When, *, static: bool) -> None:
        """Add a geometry_msgs/TransformStamped. A static one replaces what was known."""
        parent, child = link.header.frame_id.lstrip('/'), link.child_frame_id.lstrip('/')
        numbers = numbers_of(link.transform.translation, link.transform.rotation)
        if static or child not in self._links or self._links[child][0] != parent:
            self._links[child] = parent, Track(f'TF from {parent} to {child}')
        self._links[child][1].add(when, numbers)

    def find(self, base: str, frame: str, when: When) -> Rigid | None:
        """Return the place of `frame` in `base`, with the None and the errors of `Track.at`."""
        ups, downs = self._ancestry(base), self._ancestry(frame)
        shared = next((name for name in ups if name in downs), None)
        if shared is None:
            raise InputError(
                f'TF does not link {base} to {frame!r}: record /tf and /tf_static from the start'
            )
        up, down = (self._place(names[: names.index(shared)], when) for names in (ups, downs))
        return up.inverse().then(down) if up and down else None

    def _ancestry(self, frame: str) -> list[str]:
        names = [frame.lstrip('/')]
        while names[-1] in self._links and self._links[names[-1]][0] not in names:
            names.append(self._links[names[-1]][0])
        return names

    def _place(self, names: list[str], when: When) -> Rigid | None:
        """Return the place of the first frame in the parent of the last."""
        place = _SAME_PLACE
        for name in names:
            track = self._links[name][1]
            link = track.at(when) if track.moves else track.sample(0)
            if link is None:
                return None
            place = link.then(place)
        return place
