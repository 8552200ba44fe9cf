"""From one mask to a sighting: how far the seen ground reaches in each direction.

Only ground, and the line where it ends, lie on the plane; the rest of an obstacle projects behind
that line. So the nearest projected pixel of what is not ground ends a beam, and that pixel is on
an outline. Projecting outlines alone, through a table of rays that does not depend on the mount,
is exact to the pixel and cheap enough to follow a pitching body.
"""

import dataclasses
import functools
import math
from collections.abc import Callable

import cv2
import numpy as np

from terrain_al.classes import GROUND
from terrain_al.errors import InputError
from terrain_al.geometry.beams import (
    ANGLE_MIN,
    ANGLE_STEP,
    BEAMS,
    CONTACT,
    as_beam,
    nearest,
    nearest_of_wide,
    spread,
)
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.relief import Ends, Relief
from terrain_al.images.body import body_mask

_MOST_PIXELS = 960 * 720  # A larger mask is read at every second pixel, or third.
# The longest outline that is taken for noise, in pixels and in metres: that of a 2.5 cm square.
# A post is thin, but it is tall.
_SPECK_PIXELS, _SPECK_METRES = 4, 0.1
_BORDER_SPACING = 8  # Pixels.
_AHEAD = np.arange(-20, 21)  # The beams within 10 degrees of the camera's heading.
_SAME_THING = 1.15  # A thing that depth puts up to this many times as far is the one that was seen.
_TALL = 2.0  # A thing is tall if it hides the ground out to this many times the blind distance.

Slants = Callable[[np.ndarray], np.ndarray]


@dataclasses.dataclass(frozen=True, eq=False)
class View:
    """The ground that the camera can see, along each of BEARINGS from the base frame's origin."""

    near: np.ndarray  # Where the beam comes into view; inf if it never does.
    far: np.ndarray  # Where it first leaves the view again.
    ahead: np.ndarray  # Whether it comes into view close by, and not far out through a side.
    clear: np.ndarray  # Its range if nothing is in the way: inf, or NaN.
    range_min: float
    range_max: float

    def shows(self, ranges: np.ndarray, beams: np.ndarray) -> np.ndarray:
        """Tell which points, given by their ranges and beams, lie in view."""
        return (ranges >= self.near[beams]) & (ranges < np.minimum(self.far[beams], self.range_max))

    @functools.cached_property
    def blind(self) -> float:
        """The distance within which a clear beam may not have seen the ground."""
        return float(self.near[np.isinf(self.clear)].max())


@dataclasses.dataclass(frozen=True, eq=False)
class Sighting:
    """What one frame shows along each of BEARINGS from the base frame's origin."""

    ranges: np.ndarray  # Where the ground ends: +inf if beyond `view.range_max`, NaN out of view.
    reached: np.ndarray  # How far the ground was seen, also on beams that then leave the view.
    covered: np.ndarray  # Whether a thing hides the beam's first ground, and so stands nearer.
    tall: np.ndarray  # Whether that thing also hides much more.
    view: View
    mount: Mount
    blind: bool  # The frame shows nothing at all.
    overhead: np.ndarray  # Within this range, what ends the beam will pass above the view.
    shaped: bool = False  # Depth had a say in it.


class Scanner:
    """Turns the masks of one lens into sightings. `body` is the text of the robot's outline."""

    def __init__(self, lens: Lens, body: str = '') -> None:
        self.lens = lens
        self._step = math.ceil(math.sqrt(lens.width * lens.height / _MOST_PIXELS))
        self._pixel = self._step / min(lens.fx, lens.fy)
        rays = lens.rays(self._step)
        robot = body_mask(body, (lens.height, lens.width))[:: self._step, :: self._step]
        self._seen = np.where(np.isnan(rays[..., 0]) | robot, 0, 255).astype(np.uint8)
        self._area, self._rays = cv2.countNonZero(self._seen), rays.reshape(-1, 3)
        self._border, self._following = self._trace_border()
        self._view: tuple[tuple[Mount, float], View] | None = None

    def scan(
        self, mask: np.ndarray, mount: Mount, range_max: float, relief: Relief | None = None
    ) -> Sighting:
        """Return what a mask shows. An InputError says if the mount shows no ground in range.

        With a `relief`, the mask is that of appearance alone, and is laid on the measured ground.
        """
        view = self.view(mount, range_max)
        ends, tall_ends = self._ends(mask, mount, view, relief)
        covered, tall = (view.ahead & (each <= view.near * 1.02) for each in (ends, tall_ends))
        ends = np.where(covered, view.near, ends)
        blind = bool(covered[np.isinf(view.clear)].all()) and not mask.any()
        far, overhead = np.minimum(view.far, view.range_max), np.zeros(BEAMS, np.float32)
        if relief and not blind:
            shape = relief.ends(mask)
            # The skyline of a hill is no obstacle, but nothing is known beyond it.
            over = (ends > shape.brows) & (shape.ranges > _SAME_THING * ends + CONTACT)
            far, ends = np.where(over, np.minimum(far, ends), far), np.where(over, np.inf, ends)
            ends, far = _merged(ends, covered, shape), np.minimum(far, shape.hidden)
            # Of a drop that reaches the bottom of the frame, the edge may be anywhere nearer.
            at_rim = view.ahead & (shape.hidden < _SAME_THING * view.near)
            ends, covered = (
                np.where(at_rim & (shape.ranges >= shape.hidden), view.near, ends),
                covered | at_rim,
            )
            overhead = shape.overhead * (ends == shape.ranges)
        ranges = np.where(ends < view.range_max, ends, view.clear)
        reached = np.fmin(ranges, far)
        return Sighting(ranges, reached, covered, tall, view, mount, blind, overhead, bool(relief))

    def view(self, mount: Mount, range_max: float) -> View:
        """Return what can be seen from a mount; `range_max` is cut to the top of the image."""
        if self._view is None or self._view[0] != (mount, range_max):
            self._view = (mount, range_max), self._look(mount, range_max)
        return self._view[1]

    def _trace_border(self) -> tuple[np.ndarray, np.ndarray]:
        """Return rays around the usable pixels, and for each the index of the next."""
        rays, following = [np.empty((0, 3), np.float32)], [np.empty(0, int)]
        for outline in cv2.findContours(self._seen, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            # Every pixel of a slanting edge would make stairs, which a beam crosses many times.
            spaced = np.zeros(len(outline), bool)
            spaced[::_BORDER_SPACING] = True
            pixels = self._flat(outline)
            spaced |= np.isin(pixels, self._flat(cv2.approxPolyDP(outline, 1.5, True)))
            following.append(np.roll(np.arange(spaced.sum()), -1) + sum(map(len, rays)))
            rays.append(self._rays[pixels[spaced]])
        return np.concatenate(rays), np.concatenate(following)

    def _flat(self, outline: np.ndarray) -> np.ndarray:
        return outline[:, 0, 1] * self._seen.shape[1] + outline[:, 0, 0]

    def _project(
        self, rays: np.ndarray, mount: Mount, slants: Slants | None = None
    ) -> tuple[np.ndarray, ...]:
        """Return the x, y and distance from the camera of the ground on (n, 3) rays."""
        x, y, z = turned = mount.rotation.astype(np.float32) @ rays.T
        # The ground ends between two pixels, so aim a little below the centre of the upper one.
        z -= 0.4 * self._pixel
        # Rays above the horizon keep their bearing and land very far away.
        slant = slants(turned) if slants else mount.height / np.maximum(-z, 1e-4)
        return x * slant + mount.x, y * slant + mount.y, slant

    def _look(self, mount: Mount, range_max: float) -> View:
        x, y, _ = self._project(self._border, mount)
        at = as_beam(x, y)
        turn = (at[self._following] - at + BEAMS / 2) % BEAMS - BEAMS / 2
        first = np.ceil(at).astype(int)
        crossed = (first[self._following] - first + BEAMS // 2) % BEAMS - BEAMS // 2
        edge, beam = spread(first + np.minimum(crossed, 0), np.abs(crossed))
        # Along a straight edge the inverse of the range is nearly linear in the bearing.
        inverse = 1 / np.maximum(np.hypot(x, y), 1e-3)
        share = (beam - at[edge]) / np.where(turn, turn, 1)[edge]
        change = (inverse[self._following] - inverse)[edge]
        crossing = 1 / (inverse[edge] + change * share.clip(0, 1))
        # The border runs one way round, so its direction tells a beam's way in from its way out.
        leaving = crossed[edge] > 0
        near = nearest(beam[~leaving], crossing[~leaving])
        far = nearest(beam[leaving], crossing[leaving])
        if crossed.sum() > 0:  # It winds about the origin, which is therefore in view.
            near[:] = 0
        visible = near < np.minimum(far, range_max)
        if visible.any():
            heading = (round((mount.yaw - ANGLE_MIN) / ANGLE_STEP) + _AHEAD) % BEAMS
            central = heading[visible[heading]] if visible[heading].any() else visible
            range_max = min(range_max, 0.95 * _median(far[central]))
            close = max(1.5 * _median(near[visible]), mount.height)
            ahead = visible & (near <= min(close, range_max))
            through = ahead & (far >= range_max)
            if through.any() and range_max > CONTACT:
                clear = np.where(through, np.float32(np.inf), np.float32(np.nan))
                range_min = max(float(near.min()), CONTACT)
                return View(near, far, ahead, clear, range_min, range_max)
        raise InputError(
            f'the camera sees no ground within {range_max:.1f} m at a height of {mount.height:.2f} '
            f'm and a pitch of {mount.pitch:.2f} rad: tilt it down (positive), or raise range_max'
        )

    def _ends(
        self, mask: np.ndarray, mount: Mount, view: View, relief: Relief | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each beam's range to the nearest pixel that is not ground, and of a tall thing."""
        at_once, never = np.zeros(BEAMS, np.float32), np.full(BEAMS, np.inf, np.float32)
        other = (mask[:: self._step, :: self._step] != GROUND).view(np.uint8)
        other &= self._seen
        if cv2.countNonZero(other) == self._area:
            return at_once, at_once
        outlines = cv2.findContours(other, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        outlines = [outline for outline in outlines if len(outline) > _SPECK_PIXELS]
        if not outlines:
            return never, never
        pixels = self._flat(np.concatenate(outlines))
        width = self._seen.shape[1]
        slants = functools.partial(relief.slants, pixels % width / width) if relief else None
        x, y, slant = self._project(self._rays.take(pixels, axis=0), mount, slants)
        counts = np.array([len(outline) for outline in outlines])
        starts = counts.cumsum() - counts
        large = np.add.reduceat(slant, starts) * self._pixel > _SPECK_METRES
        ranges = np.sqrt(x * x + y * y)
        solid = large.repeat(counts)
        close = np.flatnonzero((ranges < view.range_max) & solid)
        tall = (np.maximum.reduceat(ranges, starts) > _TALL * view.range_min).repeat(counts)[close]
        at, ranges = as_beam(x[close], y[close]), ranges[close]
        if view.range_min == CONTACT and large.any():  # The origin itself is in view.
            inside = _surrounds_origin(x[solid], y[solid], counts[large])
            if inside or (ranges < CONTACT).any():
                return at_once, at_once
        # Close to the origin one pixel is wider than a beam.
        half = slant[close] * (0.75 * self._pixel / ANGLE_STEP) / np.maximum(ranges, CONTACT)
        ends = nearest_of_wide(at, half, ranges)
        return ends, ends if tall.all() else nearest_of_wide(at[tall], half[tall], ranges[tall])


def _merged(looks: np.ndarray, covered: np.ndarray, shape: Ends) -> np.ndarray:
    """Return the nearer of the ends by appearance and by shape, or the shape's if they are one."""
    beside = cv2.erode(shape.ranges[None], np.ones((1, 7), np.uint8))[0]
    same = ~covered & (beside >= looks) & (beside < _SAME_THING * looks + CONTACT)
    return np.minimum(np.where(same, beside, looks), shape.ranges)


def _surrounds_origin(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> bool:
    """Tell whether the beams start inside something, given outlines of `counts` points each."""
    points, ends = x + 1j * y, counts.cumsum()
    following = np.arange(1, len(points) + 1)
    following[ends - 1] = ends - counts
    winding = np.angle(points[following] * points.conj()).sum()
    return bool(abs(winding) > math.pi)


def _median(values: np.ndarray) -> float:
    return float(np.sort(values)[len(values) // 2])  # np.median takes ten times as long.
