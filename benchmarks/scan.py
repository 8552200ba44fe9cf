"""The time that map, scan and grid add to a mask, as messages, on a drive through the park."""

import itertools

from benchmarks.timing import cpu_ms, report  # isort: skip

from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from benchmarks.scenes import teach
from terrain_al import Session
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.logs.world import WorldLog
from terrain_al.ros.navigation.messages import to_laser_scan, to_occupancy
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import on_path, park

PERIOD = 1 / 15  # Seconds, at 1 m/s.


def measure(session: Session, log: WorldLog) -> tuple[str, ...]:
    """Return one row: the mean time per frame of the mask, and of what follows it."""
    renderer, header = Renderer(park(1), log.camera), Header()
    poses = [on_path(step * PERIOD) for step in range(90)]
    frames = [renderer.render(pose, log.mount, seed)[0] for seed, pose in enumerate(poses)]
    masks = [session.segment(bgr).mask for bgr in frames]
    bumps = Rotation.from_euler('Y', [[0.01 * (n % 3)] for n in range(len(poses))]).as_matrix()
    surveyor, nothing = Surveyor(log.camera, log.mount, radius=0.25), itertools.repeat(None)

    def project(places, orientations) -> float:
        def work() -> None:
            for step, (mask, *motion) in enumerate(zip(masks, places, orientations, strict=False)):
                scan = surveyor.scan(mask, log.mount, step * PERIOD, *motion)
                for ranges in [scan.ranges] if scan.free is None else [scan.ranges, scan.free]:
                    to_laser_scan(ranges, scan, header)
                to_occupancy(surveyor.map.draw(scan), 0j, 0.05, header, 0.0)

        return cpu_ms(work) / len(masks)

    mask = cpu_ms(lambda: [session.segment(bgr) for bgr in frames]) / len(frames)
    times = project(nothing, nothing), project(poses, nothing), project(poses, bumps)
    added = (f'{ms:.2f} ({ms / mask:.2f}x)' for ms in times)
    return f'{log.camera.width}x{log.camera.height}', f'{mask:.2f}', *added


def main() -> None:
    session = teach(Session(), [(frame.bgr, frame.truth) for frame in WorldLog()])
    sizes = (320, 240), (640, 480), (1920, 1080)
    rows = [measure(session, WorldLog(size=size)) for size in sizes]
    report([('Frame', 'Mask, ms', 'Map, scan and grid', 'With odom', 'With odom and imu'), *rows])


if __name__ == '__main__':
    main()
