"""The places where the ground ends, followed from frame to frame.

Most false marks last one frame, so a mark counts once it has been seen in three. It then stays,
in view or not, until three frames have seen the ground where it stood.
"""

import dataclasses
import math

import numpy as np

from terrain_al.geometry.beams import DIRECTIONS, beam_of
from terrain_al.geometry.blind_zone import BlindRules, Covering, Rim
from terrain_al.geometry.scanner import Sighting

_CELL = 0.0125  # Metres. Of the remembered marks in a square of this side, one is kept.
_MARK = np.dtype(
    [
        ('at', np.complex64),  # x + iy in the base frame.
        ('cell', np.int64),  # Names its square of the ground, which does not move with the robot.
        ('hits', np.float32),  # How often it has been seen,
        ('misses', np.float32),  # and since then, how often it should have been.
        ('stays', np.float32),  # How often it has been seen in this very place.
        ('rim', bool),  # It only says that something covers the edge of the blind zone.
        ('guess', bool),  # That something may be anywhere nearer, such as here.
        # In the blind zone, its distance when something tall last showed in its direction. NaN if
        # nothing has yet, and inf once it is known to be too low to show.
        ('shown', np.float32),
        ('overhead', np.float32),  # Within this range it hangs above the view.
    ],
    align=True,
)


@dataclasses.dataclass(frozen=True)
class Tracking:
    """When two marks are the same thing, and when to believe in it. Metres, radians and seconds."""

    frames: float = 3.0  # To believe a mark, and to let it go.
    period: float = 0.22  # A frame that comes later than this counts for more, in proportion.
    slack: float = 0.05  # How far the mask's edge wanders on a thing that stands still,
    pitch: float = math.radians(2.5)  # and how far the body pitches, from one frame to the next.
    speed: float = 3.0  # Of a person who runs.
    own_turn: float = 0.5  # How fast the robot may turn, where no odometry tells it.
    vacated: float = 0.25  # Ground seen this far past a mark shows that its thing has left.
    nearer: float = 0.8  # A tall thing cannot slip under the view while it stays this share as far.
    blind: BlindRules = dataclasses.field(default_factory=BlindRules)


class Marks:
    """The marks around a robot that covers a circle of `radius`."""

    def __init__(self, radius: float, tracking: Tracking) -> None:
        self._radius, self._rules = radius, tracking
        self._marks = np.zeros(0, _MARK)
        self._covering = Covering(tracking.blind)
        self._robot, self._facing = 0j, 1 + 0j  # From where it started.

    @property
    def points(self) -> np.ndarray:
        """Where the believed marks are, as x + iy in the base frame."""
        marks = self._marks
        outdated = marks['rim'] & (marks['misses'] > 0)
        return marks['at'][self._sure(marks) & ~outdated]

    def move(self, shift: complex, turn: float, reach: float) -> None:
        """Follow a step of the robot, and forget what is then beyond `reach` or under the robot."""
        turned = complex(math.cos(turn), math.sin(turn))
        self._robot, self._facing = self._robot + shift * self._facing, self._facing * turned
        self._marks['at'] = (self._marks['at'] - shift) / turned
        ranges = abs(self._marks['at'])
        self._marks = self._marks[(ranges < reach) & (ranges >= self._radius)]

    def update(self, sighting: Sighting, gap: float, *, anchored: bool) -> np.ndarray:
        """Add a sighting, `gap` seconds after the last, and return the places that things left.

        Unless odometry has `anchored` them, marks last only as long as they are seen.
        """
        rules, old, view = self._rules, self._marks, sighting.view
        weight = min(max(gap / rules.period, 1), rules.frames)
        beams = np.flatnonzero(np.isfinite(sighting.ranges))
        new = self._made(sighting.ranges[beams] * DIRECTIONS[beams])
        new['shown'], new['overhead'] = np.nan, sighting.overhead[beams]
        # Depth can place a thing within the blind zone.
        new['rim'] = (sighting.covered & (sighting.ranges >= view.near))[beams]

        ranges, on, sure = abs(old['at']), beam_of(old['at']), self._sure(old)
        past_rim = ranges - view.near[on]
        in_view = _visible(old, ranges, on, sighting) & ~old['guess']
        passed = in_view & (ranges < sighting.reached[on])
        # Only what is in view, or has just left it, can be what is seen now.
        at_rim = abs(past_rim) < rules.speed * min(gap, 1)
        at_rim |= abs(ranges - sighting.ranges[on]) < 2 * rules.slack
        at_rim &= ~old['guess']
        recent = np.flatnonzero(in_view | at_rim | ~sure)
        tight, same = self._matches(new['at'], old[recent], sighting, gap, anchored)
        for count, table, most in ('hits', same, rules.frames), ('stays', tight, rules.frames**2):
            before = (table * old[count][recent]).max(axis=1, initial=0)
            new[count] = np.minimum(before + weight, most)

        # What moves, or has begun to look doubtful, is not worth remembering out of view.
        fleeting = old['rim'] | (old['stays'] < rules.frames * (1 + old['misses']))
        rim = Rim(sighting, rules.blind)
        left = self._uncovered(old, rim, ~fleeting & ~in_view)
        old['misses'] += weight * (passed | left | fleeting | (not anchored))
        gone = old['misses'] >= rules.frames - (old['stays'] < rules.frames)
        # A sure new mark takes the place of the old ones that it has moved from, or now hides.
        same &= (self._sure(new) & ~new['rim'])[:, None]
        same &= passed[recent] | (beams[:, None] == on[recent])
        gone[recent] |= in_view[recent] & same.any(axis=0)

        lasting = self._covering.count(sighting, weight)[beams] >= rules.frames
        known = old['at'][~gone & ~fleeting] if anchored else None
        guesses = self._guesses(new, lasting, known, rim)
        self._marks = np.concatenate([_thinned(np.concatenate([old[~gone], guesses])), new])
        vacated = left | in_view & (ranges + rules.vacated < sighting.reached[on])
        return old['at'][gone & sure & vacated]

    def refute(self, own: Sighting, other: Sighting) -> np.ndarray:
        """Let another camera take back marks that are out of their `own` view, as `update` does."""
        marks = self._marks
        if not len(marks) or (own.shaped and not other.shaped):  # Colour misses what depth found.
            return marks['at'][:0]
        ranges, on = abs(marks['at']), beam_of(marks['at'])
        passed = _visible(marks, ranges, on, other) & ~own.view.shows(ranges, on)
        passed &= ranges + self._rules.vacated < other.reached[on]
        marks['misses'] += passed
        gone = passed & (marks['misses'] >= self._rules.frames)
        self._marks = marks[~gone]
        return marks['at'][gone]

    def _made(self, points: np.ndarray) -> np.ndarray:
        marks = np.zeros(len(points), _MARK)
        fixed = (points.astype(complex) * self._facing + self._robot) / _CELL
        x, y = (np.floor(part).astype(np.int64) for part in (fixed.real, fixed.imag))
        marks['at'], marks['cell'] = points, (x << 20) + y
        return marks

    def _sure(self, marks: np.ndarray) -> np.ndarray:
        return marks['hits'] >= self._rules.frames

    def _matches(
        self, new: np.ndarray, old: np.ndarray, sighting: Sighting, gap: float, anchored: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return two (new, old) tables: which marks lie in one place, and which may be one thing.

        Only a mark that is itself new or moving can have moved, and beside a still one only towards
        the robot. Otherwise each bulge in the ragged edge of a hedge would count as the hedge.
        """
        rules, height, gap = self._rules, sighting.mount.height, min(gap, 1)
        ranges = np.maximum(abs(new), 1e-3)
        # How far each old mark lies from each new one, along the beam and across it.
        apart = (new.conj() / ranges)[:, None] * old['at']
        stretch = (ranges**2 / height + height) * np.float32(rules.pitch)
        along, across = abs(apart.real - ranges[:, None]) - stretch[:, None], abs(apart.imag)
        distance = np.maximum(along, across)
        stride = rules.slack + gap * (rules.speed + (0 if anchored else rules.own_turn) * ranges)
        near, still = distance < stride[:, None], old['stays'] >= rules.frames
        alone = ~(near & still).any(axis=1)
        tight = distance < rules.slack
        moving = (old['stays'] < rules.frames) & (old['misses'] == 0)
        return tight, tight | near & moving & (alone[:, None] | (across < rules.slack))

    def _uncovered(self, marks: np.ndarray, rim: Rim, hidden: np.ndarray) -> np.ndarray:
        """Tell which `hidden` marks belong to a thing that has left the blind zone.

        Something tall shows at the bottom of the frame though its foot does not. If it stops
        showing while the robot has come hardly any nearer, it is gone.
        """
        distance, edge, covered, tall = rim.over(marks['at'])
        shown, guess = marks['shown'], marks['guess']
        blind = hidden & (distance < edge) | guess & (edge > 0)
        showing = blind & tall & (shown != np.inf) & ~guess
        shown[showing] = distance[showing]
        left = blind & ~covered & (distance > self._rules.nearer * shown)
        shown[blind & ~covered & ~left] = np.inf
        return left

    def _guesses(
        self, new: np.ndarray, lasting: np.ndarray, known: np.ndarray | None, rim: Rim
    ) -> np.ndarray:
        """Return marks wherever a thing may be whose foot was never seen.

        They can trap the robot, so they are made only for the `lasting` ones of the new marks, and
        they fade once a single frame has spoken against them.
        """
        covered = new['at'][new['rim'] & self._sure(new) & lasting]
        feet = new['at'][~new['rim']]
        points = rim.guesses(covered, feet, known, self._radius) if len(covered) else covered
        guesses = self._made(points)
        guesses['guess'] = True
        guesses['hits'] = guesses['stays'] = self._rules.frames
        return guesses


def _visible(marks: np.ndarray, ranges: np.ndarray, on: np.ndarray, seen: Sighting) -> np.ndarray:
    """Tell which marks, at these ranges and on these beams, a sighting should show."""
    return seen.view.shows(ranges, on) & ~seen.covered[on] & (ranges >= marks['overhead'])


def _thinned(marks: np.ndarray) -> np.ndarray:
    """Return the newest mark of each kind in each small square."""
    kind = np.minimum(marks['stays'], 15).astype(np.int64) + 16 * marks['rim']
    newest = np.unique((32 * marks['cell'] + kind)[::-1], return_index=True)[1]
    return marks[np.sort(len(marks) - 1 - newest)]
