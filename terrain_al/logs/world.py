"""A drive through a small park that the package renders itself, with exact masks."""

import math
from collections.abc import Iterator

from terrain_al.frame import Origin
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.logs.log import CAMERA_FRAME, Log, LogFrame
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import on_path, park

_STRIDE = 0.45  # Metres between frames.


class WorldLog(Log):
    """A labelled log of a robot that weaves along the path. `size` is (width, height)."""

    def __init__(self, seed: int = 0, frames: int = 60, size: tuple[int, int] = (640, 480)) -> None:
        self.name, self.labelled, self.rate = 'world', True, 10.0
        self.camera = Lens.pinhole(*size, math.radians(80))
        self.mount = Mount(height=0.6, pitch=0.2)
        self._seed, self._frames = seed, frames

    def __len__(self) -> int:
        return self._frames

    def __iter__(self) -> Iterator[LogFrame]:
        renderer = Renderer(park(self._seed), self.camera)
        for index in range(self._frames):
            pose = on_path(index * _STRIDE)
            pose = pose._replace(heading=pose.heading + 0.45 * math.sin(index * 0.35))
            yield LogFrame(
                *renderer.render(pose, self.mount, index),
                f'{index:04d}',
                origin=Origin(frame_id=CAMERA_FRAME),
                pose=pose,
                lens=self.camera,
                mount=self.mount,
                tilt=(0.0, 0.0),
            )
