"""What one camera's labels are worth to another, and what four cameras cost the node."""

import dataclasses
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import report  # isort: split

import numpy as np
import psutil
from sensor_msgs.msg import CameraInfo, Image

from benchmarks.node import VGA, open_graph, thread_times
from benchmarks.scenes import frames_of, pictured, scene_paths, teach
from terrain_al import Config, Mount, Session
from terrain_al.experiments import operator, protocol
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.world import WorldLog
from terrain_al.ros.messages import to_camera_info
from terrain_al.ros.navigation.calibration import LATCHED

WARM = np.array([0.85, 1.0, 1.15])
NAMES = ('front', 'left', 'rear', 'right')
RATE, SECONDS = 15, 15


def warmed(frames):
    tinted = ((frame.bgr * WARM).clip(0, 255).astype(np.uint8) for frame in frames)
    return [dataclasses.replace(frame, bgr=bgr) for frame, bgr in zip(frames, tinted, strict=True)]


def transfer():
    """Score the second camera, when taught on itself and when taught on the first."""
    pairs = {}
    for mount in Mount(0.3, 0.1), Mount(1.2, 0.5):
        other = WorldLog()
        other.mount = mount
        pairs[f'Rendered, {mount.height} m up at {mount.pitch} rad'] = [
            (list(WorldLog()), warmed(list(other)))
        ]
    for group, paths in scene_paths(odd=False).items():
        pairs[f'Real, {group}'] = [(frames_of(path), warmed(frames_of(path))) for path in paths]
    rows = [['Second camera, with another white balance', 'Its own labels', "The first's labels"]]
    for name, scenes in pairs.items():
        scores = []
        for first, second in scenes:
            models = [operator.answer(protocol.observing(f, Config()), 50) for f in (second, first)]
            scores.append(
                [c.miou for c in protocol.accuracy(models, protocol.held_out_frames(second))]
            )
        rows.append([name, *np.mean(scores, axis=0)])
    report(rows)


def stream(frames, session, rates):
    with open_graph() as graph:
        names, given, cameras, masked = NAMES[: len(rates)], {}, [], []
        for at, (name, rate) in enumerate(zip(names, rates, strict=True)):
            given |= {
                f'{name}.height': 0.6,
                f'{name}.pitch': 0.2,
                f'{name}.yaw': (0.0, 1.57, 3.14, -1.57)[at],
            }
            cameras.append(
                graph.camera(f'/{name}/image', rate=rate).play(frames[at:] + frames[:at])
            )
            infos = graph.node.create_publisher(CameraInfo, f'/{name}/camera_info', LATCHED)
            infos.publish(to_camera_info(WorldLog().camera, graph.header()))
            masked.append(stamps := set())
            graph.node.create_subscription(
                Image,
                f'/terrain_al/{name}/mask',
                lambda m, s=stamps: s.add(stamp_ns(m.header)),
                100,
            )
        process = psutil.Process(graph.start(session=session, cameras=','.join(names), **given).pid)
        graph.until(lambda: all(masked))
        graph.spin(3)
        before, firsts = sum(thread_times(process).values()), [camera.sent for camera in cameras]
        start, counted = time.monotonic(), sum(map(len, masked))
        graph.spin(SECONDS)
        used, count = sum(thread_times(process).values()) - before, sum(map(len, masked)) - counted
        elapsed = time.monotonic() - start
        sent = [list(camera.truths)[first:] for camera, first in zip(cameras, firsts, strict=True)]
        graph.spin(0.5)
        shares = [
            np.isin(a, list(b)).mean()
            for a, b, r in zip(sent, masked, rates, strict=True)
            if r == RATE
        ]
        memory = process.memory_info().rss / 1e6
        return [
            ' + '.join(f'{len(each) / elapsed:.0f}' for each in sent),
            100 * min(shares),
            1000 * used / count,
            memory,
        ]


def load():
    frames = pictured(VGA)
    with tempfile.TemporaryDirectory() as folder:
        with Session(Path(folder, 'taught.db')) as session:
            teach(session, frames)
        rows = [stream(frames, session.path, r) for r in ([RATE], [RATE] * 4, [300] + [RATE] * 3)]
    report([['Cameras, Hz', 'Least masked at 15 Hz, %', 'CPU per frame, ms', 'Resident MB'], *rows])


if __name__ == '__main__':
    for part in transfer, load:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
