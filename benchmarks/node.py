"""The node over DDS at 30 Hz while answers arrive, against a node that sends blank masks."""

import argparse
import contextlib
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import report

# isort: split
import numpy as np
import psutil
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image

from benchmarks.scenes import pictured, shifted, teach
from terrain_al import Session
from terrain_al.experiments.operator import answer_from
from terrain_al.logs.messages import COMPANIONS, make_companions, stamp_ns
from terrain_al.logs.world import RoughLog, WorldLog
from terrain_al.ros.demo import isolation
from terrain_al.ros.demo.supervisor import world_mount
from terrain_al.ros.messages import (
    from_marker,
    make_message,
    message_class,
    to_camera_info,
    to_image,
)
from terrain_al.store import schema

sys.path.append(str(Path(__file__).parent.parent / 'test'))
from support.ros import open_graph

RATE = 30
ANSWER_PERIOD = 1.0  # Seconds: a quick operator.
VGA, FULL_HD = (640, 480), (1920, 1080)
SPIN = 'from terrain_al.ros.process import run; run("benchmarks.blank_node", "Blank")'
BARE = 'import rclpy; rclpy.init(); rclpy.spin(rclpy.create_node("bare"))'
BLANK = [sys.executable, '-c', SPIN]


def stream(frames, seconds, session=None, *, scan=False, sensed=()):
    """Play frames at the node, or at the blank one without a session, and return the figures.

    With `sensed` frames, their depth and odometry go too, and the node teaches itself.
    """
    with open_graph() as graph:
        parameters = {'session': session, 'self_teach': bool(sensed), **world_mount()}
        node = graph.start(**parameters) if session else graph.run(BLANK)
        latencies = {}

        def on_mask(mask):
            stamp = stamp_ns(mask.header)
            latencies[stamp] = (time.time_ns() - stamp) / 1e6

        graph.node.create_subscription(Image, '/terrain_al/mask', on_mask, 100)
        camera, operator = graph.camera(rate=RATE).play(frames), graph.operator()
        if sensed:
            accompany(graph, camera, sensed)
        elif scan:
            infos = graph.node.create_publisher(CameraInfo, '/camera_info', 1)
            info = to_camera_info(WorldLog(size=frames[0][1].shape[::-1]).camera, graph.header())
            graph.node.create_timer(1 / RATE, lambda: infos.publish(info))

        def answer():
            if marker := next(iter(operator.open.values()), None):
                word = answer_from(camera.truths[stamp_ns(marker.header)], from_marker(marker))
                operator.send(marker.id, word)

        graph.until(lambda: latencies and (not session or operator.labels.get_subscription_count()))
        if not sensed:
            graph.node.create_timer(ANSWER_PERIOD, answer)
        graph.spin(3)
        process = psutil.Process(node.pid)
        before, first, start = thread_times(process), camera.sent, time.monotonic()
        graph.spin(seconds)
        after, elapsed = thread_times(process), time.monotonic() - start
        sent = list(camera.truths)[first:]
        graph.spin(0.5)
        assert not session or sensed or len(operator.removed) >= seconds / ANSWER_PERIOD / 2, (
            node.log
        )
        assert not scan or graph.status('scan')['message'] == 'running', node.log
        used = sorted((after[thread] - before.get(thread, 0)) / elapsed for thread in after)
        masked = [latencies[stamp] for stamp in sent if stamp in latencies]
        memory = process.memory_info()
        return {
            'rate': len(sent) / elapsed,
            'masked': 100 * len(masked) / len(sent),
            'cpu': 100 * sum(used),
            'busy': sum(share > 0.01 for share in used),
            'p50': np.percentile(masked, 50),
            'p99': np.percentile(masked, 99),
            'rss': memory.rss / 1e6,
            'shared': memory.shared / 1e6,
        }


def accompany(graph, camera, frames):
    """Send each frame's calibration, odometry and depth just before it."""
    names = 'camera_info', 'odom', 'depth'
    topics = {n: graph.node.create_publisher(message_class(COMPANIONS[n]), n, 5) for n in names}
    ready = [make_companions(make_message, frame, 0, tf=False) for frame in frames]

    def convert(bgr, header):
        for name, message in ready[(camera.sent - 1) % len(ready)].items():
            message.header.stamp = header.stamp
            topics[name].publish(message)
        return to_image(bgr, header)

    camera.convert = convert


def with_depth(seconds, folder):
    """Return the rows of a node that starts with no labels, and of a blank one on those topics."""
    sensed = list(RoughLog(frames=round(RATE * (seconds + 8)), rate=RATE))
    frames = [(frame.bgr, frame.truth) for frame in sensed]
    blank = stream(frames, seconds, sensed=sensed)
    ours = stream(frames, seconds, Path(folder, 'own'), scan=True, sensed=sensed)
    return [row('With depth, blank', blank, blank), row('With depth, teaching itself', ours, blank)]


def thread_times(process):
    """Return each thread's CPU seconds. psutil's own figures are in steps of 10 ms."""
    tasks = Path(f'/proc/{process.pid}/task').iterdir()
    return {task.name: int((task / 'schedstat').read_text().split()[0]) / 1e9 for task in tasks}


def first_masks(frames, session=None):
    """Return the seconds from starting the process to its first mask, and to one with a model."""
    with open_graph() as graph:
        masks = graph.listen(Image, '/terrain_al/mask')
        graph.camera(rate=RATE).play(frames)
        start = time.monotonic()
        graph.start(session=session) if session else graph.run(BLANK)
        graph.until(lambda: masks)
        first = time.monotonic() - start
        graph.until(lambda: not session or np.any(masks[-1].data))
        return first, time.monotonic() - start


def as_format_1(path):
    """Return a copy of a session in the first format, with no descriptors that could be used."""
    old = path.with_name(f'{path.name} 1')
    with contextlib.closing(sqlite3.connect(old)) as sql, sql:
        sql.execute('ATTACH ? AS new', [str(path)])
        schema.migrate(sql, 1)
        for table in 'pictures', 'windows', 'answers':
            columns = ', '.join(row[1] for row in sql.execute(f'PRAGMA main.table_info({table})'))
            sql.execute(f'INSERT INTO main.{table} SELECT {columns} FROM new.{table}')
    return old


def idle_under_a_clock():
    """Return the share of a core that bare rclpy and the node take under a 1 kHz /clock."""
    shares = []
    for words in [sys.executable, '-c', BARE], isolation.command('terrain_node', {}):
        with open_graph() as graph:
            node = graph.run([*words, '--ros-args', '-p', 'use_sim_time:=true'])
            clock = graph.node.create_publisher(Clock, '/clock', 1)
            graph.until(clock.get_subscription_count)
            graph.node.create_timer(
                0.001, lambda c=clock: c.publish(Clock(clock=graph.header().stamp))
            )
            graph.spin(3)
            before = sum(thread_times(psutil.Process(node.pid)).values())
            graph.spin(5)
            shares.append(20 * (sum(thread_times(psutil.Process(node.pid)).values()) - before))
            node.stop()
    return shares


def row(name, figures, blank):
    return [
        name,
        f'{figures["masked"]:.1f}% of {figures["rate"]:.1f} Hz',
        f'{figures["cpu"]:.1f}% ({figures["cpu"] / blank["cpu"]:.2f}x)',
        figures['busy'],
        f'{figures["p50"]:.1f}',
        f'{figures["p99"]:.1f} ({figures["p99"] / blank["p99"]:.2f}x)',
        f'{figures["rss"]:.0f} ({figures["shared"]:.0f})',
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seconds', type=float, default=15, help='length of each 640x480 run')
    parser.add_argument('--quick', action='store_true', help='only 640x480, alone and with depth')
    options = parser.parse_args()
    frames, seconds = pictured(VGA), options.seconds
    header = ['Node', 'Masked', 'CPU of a core', 'Threads over 1%', 'Median latency, ms']
    rows = [[*header, 'p99, ms', 'Resident MB (of it shared)']]
    with tempfile.TemporaryDirectory() as folder:

        def session(name, labels=50, pairs=frames):
            with Session(Path(folder, name)) as empty:
                return teach(empty, pairs, labels).path

        blank = stream(frames, seconds)
        rows.append(row('640x480, blank', blank, blank))
        rows.append(row('640x480', stream(frames, seconds, session('a')), blank))
        rows += with_depth(seconds, folder)
        if options.quick:
            return report(rows)
        rows.append(row('640x480, scan', stream(frames, seconds, session('b'), scan=True), blank))
        large = pictured(FULL_HD)
        blank = stream(large, seconds / 3)
        rows.append(row('1080p, blank', blank, blank))
        rows.append(row('1080p, scan', stream(large, seconds / 3, session('c'), scan=True), blank))
        report(rows)
        few, many = session('d', 1000), session('e', 1000, list(shifted(frames, 64_000)))
        starts = {
            'Blank': None,
            'With 1,000 labels': few,
            'The same in format 1': as_format_1(few),
            'Format 1, on about 500 pictures': as_format_1(many),
        }
        times = [[name, *first_masks(frames, path)] for name, path in starts.items()]
        report([['Node', 'Start to first mask, s', 'To a mask from the model, s'], *times])
    return report([['Idle under /clock: bare rclpy, %', 'The node, %'], idle_under_a_clock()])


if __name__ == '__main__':
    main()
