"""What the installed Collision Monitor lets a robot do whose rear camera has failed."""

from benchmarks import nav2  # isort: split

import numpy as np
from geometry_msgs.msg import Twist
from support.rig import MOUNTS, Rig
from support.ros import open_graph
from support.rover import taught_session

from benchmarks import nav2_stack
from benchmarks.nav2_robot import Robot
from benchmarks.timing import report

WISHES = {'Ahead': (0.3, 0.0), 'Back': (-0.3, 0.0), 'Turn': (0.0, 0.5)}


def main():
    options = nav2.make_parser(__doc__).parse_args()
    with open_graph() as graph:
        rig, allowed = Rig(graph, session=taught_session(graph)), graph.listen(Twist, 'cmd_vel')
        Robot(graph, nav2.LENS, options, 'unused')  # It stands still, and gives odometry and TF.
        parameters = nav2.generate(graph.home, MOUNTS['front'], options)
        servers = nav2_stack.start(graph, parameters, 'cmd_vel_smoothed')
        wishes, rear = (
            graph.node.create_publisher(Twist, 'cmd_vel_smoothed', 1),
            rig.cameras['rear'],
        )

        def passed(ahead, turn):
            wish = Twist()
            wish.linear.x, wish.angular.z = ahead, turn
            allowed.clear()
            for _ in range(10):
                wishes.publish(wish)
                graph.spin(0.05)
            last = [abs(each.linear.x) + abs(each.angular.z) for each in allowed[-3:]]
            return 100 * max(last, default=0) / (abs(ahead) + turn)

        rows, working = (
            [['Rear camera', *(f'{name}, % of the wish' for name in WISHES)]],
            rear.frames,
        )
        covered = [(np.zeros_like(working[0][0]), None)]
        for state, frames in (
            ('Works', working),
            ('Dead', []),
            ('Covered', covered),
            ('Back', working),
        ):
            rear.play(frames)
            graph.spin(2)
            rows.append([state, *(passed(*wish) for wish in WISHES.values())])
        for server in servers:
            server.stop()
    report(rows)


if __name__ == '__main__':
    main()
