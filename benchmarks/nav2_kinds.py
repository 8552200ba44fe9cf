"""Whether the installed Nav2 keeps to the garden's path, with the costs and without them."""

from benchmarks import nav2  # isort: split

import numpy as np
from support.ros import open_graph

from benchmarks.timing import report
from terrain_al import Config, Mount, Session
from terrain_al.experiments.operator import answer, show
from terrain_al.kinds import FIRST_KIND
from terrain_al.logs.world import GardenLog
from terrain_al.simulation.courses import GardenCourse
from terrain_al.simulation.textures import GARDEN_KINDS

MOUNT = Mount(0.6, pitch=0.2, x=0.15)


def run(options, *, costs):
    with open_graph() as graph:
        with Session(graph.home / 'garden.db', Config(kinds=GARDEN_KINDS)) as session:
            show(session, GardenLog(size=(320, 240)))
            answer(session, 60)
        parameters = nav2.generate(graph.home, MOUNT, options, *['--costs'] * costs)
        _, servers, stack = nav2.start(graph, parameters, MOUNT, options, session=session.path)
        robot, under = stack[1], []
        graph.node.create_timer(
            0.05, lambda: under.append((GardenCourse.kind_under(robot.pose), robot.velocity[0]))
        )
        for blocked in (False, True)[: 1 + costs]:
            for seed in options.courses:
                under.clear()
                outcome = nav2.cross(*stack, GardenCourse(seed, nav2.LENS, MOUNT, blocked=blocked))
                kinds, speeds = np.transpose(under)
                way = np.bincount(kinds.astype(int), abs(speeds), FIRST_KIND + 3)[FIRST_KIND:]
                yield ['yes' if costs else 'no', seed, *outcome, *100 * way / way.sum()]
        for server in servers:
            server.stop()


if __name__ == '__main__':
    parser = nav2.make_parser(__doc__)
    parser.set_defaults(courses=range(4))
    given = parser.parse_args()
    header = ['Costs', 'Course', 'With', 'Result', 'Least gap, m', 's', 'Path, %', 'Lawn', 'Mud']
    report([header, *run(given, costs=True), *run(given, costs=False)])
