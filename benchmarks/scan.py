"""The time that scan and grid add to a mask, as messages, with a still and a pitching mount."""

import dataclasses
import itertools

from benchmarks.timing import cpu_ms, report  # isort: skip

from std_msgs.msg import Header

from benchmarks.scenes import teach
from terrain_al import Session
from terrain_al.geometry.grid import Grid
from terrain_al.geometry.reach import default_range_max
from terrain_al.geometry.scan import Scanner
from terrain_al.logs.world import WorldLog
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy


def measure(session: Session, log: WorldLog) -> tuple[str, ...]:
    """Return one row: the mean time per frame of the mask, and of what follows it."""
    frames = [frame.bgr for frame in log]
    masks = [session.segment(bgr).mask for bgr in frames]
    reach, header = default_range_max(log.mount.height), Header()
    scanner, grid = Scanner(log.camera), Grid(reach)

    def project(pitches: tuple[float, ...]) -> float:
        mounts = [dataclasses.replace(log.mount, pitch=log.mount.pitch + p) for p in pitches]

        def work() -> None:
            for mask, mount in zip(masks, itertools.cycle(mounts)):
                scan = scanner.scan(mask, mount, reach)
                to_laser_scan(scan, header)
                to_occupancy(grid, scan, header, 0.0)

        return cpu_ms(work) / len(masks)

    mask = cpu_ms(lambda: [session.segment(bgr) for bgr in frames]) / len(frames)
    added = (f'{ms:.2f} ({ms / mask:.2f}x)' for ms in (project((0.0,)), project((-0.02, 0.02))))
    return f'{log.camera.width}x{log.camera.height}', f'{mask:.2f}', *added


def main() -> None:
    session = teach(Session(), [(frame.bgr, frame.truth) for frame in WorldLog()])
    sizes = (320, 240), (640, 480), (1920, 1080)
    rows = [measure(session, WorldLog(seed=1, frames=20, size=size)) for size in sizes]
    report([('Frame', 'Mask (ms)', 'Scan and grid (ms)', 'With a new mount each frame'), *rows])


if __name__ == '__main__':
    main()
