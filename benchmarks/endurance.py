"""The node's memory over 100,000 frames with depth, while it teaches itself and answers arrive.

Each frame is sent as soon as the last has its mask, so this takes about half an hour.
"""

import argparse

from benchmarks.timing import report  # isort: split

import psutil
from sensor_msgs.msg import Image

from benchmarks.node import accompany, open_graph
from terrain_al.experiments.operator import answer_from
from terrain_al.logs.messages import stamp_ns
from terrain_al.logs.world import RoughLog
from terrain_al.ros.demo.supervisor import world_mount
from terrain_al.ros.messages import from_marker

FRAMES_PER_ANSWER = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--frames', type=int, default=100_000)
    count, log = parser.parse_args().frames, list(RoughLog(frames=700, size=(320, 240), rate=10))
    rows = [['Frames', 'Answers', "Robot's labels", 'Resident MB', 'File MB']]
    with open_graph() as graph:
        path, masks = graph.home / 'field.db', graph.listen(Image, '/terrain_al/mask')
        process = psutil.Process(graph.start(session=path, self_teach=True, **world_mount()).pid)
        camera, operator = graph.camera(rate=2), graph.operator()  # Its timer makes up for a loss.
        accompany(graph, camera.play((frame.bgr, frame.truth) for frame in log), log)
        for number in range(1, count + 1):
            graph.until(lambda: masks)
            masks.clear()
            camera.send()
            if number % FRAMES_PER_ANSWER == 0 and operator.open:
                marker = operator.question()
                truth = camera.truths[stamp_ns(marker.header)]
                operator.send(marker.id, answer_from(truth, from_marker(marker)))
            if number == count // 10 or number % (count // 4) == 0:
                sizes = process.memory_info().rss / 1e6, path.stat().st_size / 1e6
                own = graph.status('learning')['robot_labels']
                rows.append([f'{number:,}', len(set(operator.removed)), own, *sizes])
    report(rows)


if __name__ == '__main__':
    main()
