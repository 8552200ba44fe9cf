"""Teach the real node 30 answers over its topics, then drive obstacle courses on its scan alone."""

import argparse
import sys
from pathlib import Path

from benchmarks.timing import report

sys.path.append(str(Path(__file__).parent.parent / 'test'))

from support.ros import open_graph
from support.rover import MOUNT, WORLD, Rover

from terrain_al.simulation.driving import Course, all_clear


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--courses', type=int, default=20)
    parser.add_argument('--seed', type=int, default=0, help="the learner's seed")
    arguments = parser.parse_args()
    rows = []
    with open_graph() as graph:
        rover = Rover(graph, seed=arguments.seed, **MOUNT)
        rover.teach()
        rover.first_scan(next(iter(WORLD)).bgr)
        for seed in range(arguments.courses):
            course = Course(seed, WORLD.camera, WORLD.mount)
            run, blind = course.drive(rover.sense), course.drive(all_clear)
            kinds = ', '.join(course.kinds)
            rows.append((seed, kinds, run.result, f'{run.clearance:.2f}', run.steps, blind.result))
    report([('Course', 'In the way', 'On the scan', 'Least gap (m)', 'Frames', 'All clear'), *rows])
    crossed = sum(row[2] == 'crossed' for row in rows)
    print(f'Crossed {crossed} of {len(rows)} courses.')
    return int(crossed < len(rows))


if __name__ == '__main__':
    sys.exit(main())
