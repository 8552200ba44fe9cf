"""What the robot itself can say of the pool's windows: by depth, by driving, or by the network."""

import dataclasses

import cv2
import numpy as np

from terrain_al.classes import GROUND, OBSTACLE, UNKNOWN
from terrain_al.features.describer import Describer
from terrain_al.frame import Frame
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.trail import Glimpse, Trail
from terrain_al.images.windows import box_sums
from terrain_al.session.pool import PooledView
from terrain_al.store.records import Answer, Source

NO_ANSWER, LEVEL, RAISED, DRIVEN, SUSPECT = range(5)
OWN_ANSWERS = (
    Answer(UNKNOWN, Source.NETWORK),
    Answer(GROUND, Source.DEPTH),
    Answer(OBSTACLE, Source.DEPTH),
    Answer(GROUND, Source.DRIVING),
    Answer(OBSTACLE, Source.NETWORK),
)
_MOST_WATCHED = 20  # Views. Those of a robot that stands still while things move would pile up.
_ALONG = np.array([0.4, 0.7, 1.0])  # Where the line of sight to a window must be driven over.


@dataclasses.dataclass(frozen=True)
class Evidence:
    """How much it takes for the robot to answer."""

    agreement: float = 0.85  # The share of a window on which depth must give one verdict,
    margin: float = 0.5  # with this much more on each side, as depth is never exactly registered.
    widespread: float = 0.25  # Things seen on this share of the level ground are imagined.
    sight: float = 6.0  # In heights of the camera: the farthest window that driving answers,
    patience: float = 9.0  # and the way after which odometry has drifted too far to tell.
    radius: float = 0.2  # Metres, for a robot that has not given its own.


@dataclasses.dataclass(eq=False)
class _Watched:
    """A view with windows that the robot may be about to drive over."""

    view: PooledView
    windows: np.ndarray
    probes: np.ndarray  # (windows, len(_ALONG)): x + iy in the odometry's frame.
    covered: np.ndarray
    way_left: float


class Witnesses:
    """Fills in each view's `own` answers, and keeps those windows from the operator meanwhile."""

    def __init__(self, describer: Describer, rules: Evidence) -> None:
        self._describer, self._rules = describer, rules
        self._trail, self._last = Trail(), 0j
        self._watched: list[_Watched] = []
        self._rays: tuple[Lens, np.ndarray] | None = None

    def hear(self, frame: Frame, view: PooledView | None, radius: float) -> None:
        """Take in the next frame, with its view if the pool has made one."""
        camera = self._drive(frame, radius or self._rules.radius)
        if not view:
            return
        grid = self._describer.describe(frame)
        obstacles, things = (each[view.cells] for each in self._describer.convictions(grid))
        if frame.relief:
            self._by_depth(view, frame.relief.verdict, things)
        unanswered = view.own == NO_ANSWER
        if camera and frame.lens:
            self._watch(view, np.flatnonzero(unanswered & ~things), frame.lens, camera)
        view.own[unanswered & obstacles & ~view.awaited] = SUSPECT

    def _give_up(self) -> None:
        """Hand the windows that wait for the robot to the operator."""
        for watched in self._watched:
            watched.view.awaited[:] = False
        self._watched = []

    def _by_depth(self, view: PooledView, verdict: np.ndarray, things: np.ndarray) -> None:
        scale = np.tile(np.divide(verdict.shape[::-1], view.shot.shape[1::-1]), 2)
        corners, sizes = np.split(view.boxes * scale, 2, axis=1)
        first = np.maximum(corners - self._rules.margin * sizes, 0).astype(int)
        last = np.minimum(np.ceil(corners + (1 + self._rules.margin) * sizes), verdict.shape[::-1])
        boxes = np.hstack([first, last.astype(int) - first])
        for value, answer in (GROUND, LEVEL), (OBSTACLE, RAISED):
            counts = box_sums(cv2.integral((verdict == value).view(np.uint8)), boxes)
            view.own[counts >= self._rules.agreement * boxes[:, 2] * boxes[:, 3]] = answer
        # A label of ground vouches for what it shows. If the network sees things in only a few
        # level places, they may be real ones that are too low for depth.
        level = view.own == LEVEL
        if np.count_nonzero(level & things) < self._rules.widespread * np.count_nonzero(level):
            view.own[level & things] = NO_ANSWER

    def _drive(self, frame: Frame, radius: float) -> Mount | None:
        """Credit the way since the last frame, and return the camera's place if it is confirmed."""
        if not (frame.pose and frame.lens and frame.mount):
            self._trail = Trail()
            self._give_up()
            return None
        camera, here = frame.pose.place(frame.mount), complex(frame.pose.x, frame.pose.y)
        outcome = self._trail.follow(Glimpse.of(frame.bgr, frame.lens, camera))
        if outcome == 'stayed':
            return camera
        start, self._last = self._last, here
        if outcome == 'lost':
            self._give_up()
        for watched in self._watched:
            self._cover(watched, start, here, radius)
        self._watched = [watched for watched in self._watched if watched.way_left > 0]
        return camera

    def _cover(self, watched: _Watched, start: complex, end: complex, radius: float) -> None:
        step, offsets = end - start or 1e-6, watched.probes - start
        aside = abs(offsets - step * (offsets / step).real.clip(0, 1))
        watched.covered |= aside < radius
        watched.way_left -= abs(step)
        watched.view.own[watched.windows[watched.covered.all(axis=1)]] = DRIVEN
        if watched.way_left <= 0:
            watched.view.awaited[:] = False

    def _watch(self, view: PooledView, windows: np.ndarray, lens: Lens, camera: Mount) -> None:
        """Wait for the robot to drive all the way to a window, so that nothing stood in between."""
        step = -(-lens.width // 160)
        if not self._rays or self._rays[0] != lens:
            self._rays = lens, lens.rays(step)
        middles = view.boxes[windows, :2] + view.boxes[windows, 2:] / 2
        u, v = (middles * (lens.width / view.shot.shape[1] / step)).astype(int).T
        x, y, z = camera.rotation @ self._rays[1][v, u].T
        ways = (x + 1j * y) / np.maximum(-z, 1e-3)
        near = abs(ways) < self._rules.sight
        probes = complex(camera.x, camera.y) + camera.height * ways[near, None] * _ALONG
        way_left = self._rules.patience * camera.height
        self._watched.append(
            _Watched(view, windows[near], probes, np.zeros(probes.shape, bool), way_left)
        )
        if len(self._watched) > _MOST_WATCHED:
            self._watched.pop(0).view.awaited[:] = False
        view.awaited[windows[near]] = True
