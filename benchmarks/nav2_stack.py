"""Nav2's planner, controller and Collision Monitor as processes, and a navigator to send goals."""

import time
from pathlib import Path

from action_msgs.msg import GoalStatus
from ament_index_python import get_package_prefix
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav2_msgs.action import ComputePathToPose, FollowPath
from rclpy.action import ActionClient

SERVERS = {
    'collision_monitor': 'nav2_collision_monitor',
    'controller_server': 'nav2_controller',
    'planner_server': 'nav2_planner',
}
REPLAN = 1.0  # Seconds, as in Nav2's default behaviour tree.


def start(graph, parameters: Path, commands: str) -> list:
    """Start and activate the servers, with the controller's output on the topic `commands`."""
    processes = []
    for name, package in SERVERS.items():
        program = Path(get_package_prefix(package), 'lib', package, name)
        remap = ['-r', f'cmd_vel:={commands}'] if name == 'controller_server' else []
        words = [str(program), '--ros-args', '--params-file', str(parameters), *remap]
        processes.append(graph.run(words))
    for name in SERVERS:
        for step in Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE:
            done = graph.call(ChangeState, f'/{name}/change_state', transition=Transition(id=step))
            if not done.success:
                raise SystemExit(f'{name} did not start:\n' + ''.join(p.log for p in processes))
    return processes


class Navigator:
    """Plans once a second and follows each new plan. It has no recoveries to fall back on."""

    def __init__(self, graph):
        self._graph = graph
        self._planner = ActionClient(graph.node, ComputePathToPose, 'compute_path_to_pose')
        self._controller = ActionClient(graph.node, FollowPath, 'follow_path')
        graph.until(lambda: self._planner.server_is_ready() and self._controller.server_is_ready())

    def drive(self, x: float, y: float, ended) -> bool:
        """Drive to a point in odom. Return whether Nav2 arrived before `ended()` became true."""
        goal, following, result = ComputePathToPose.Goal(), None, None
        goal.goal.header.frame_id = 'odom'
        goal.goal.pose.position.x, goal.goal.pose.position.y = x, y

        def arrived():
            return (
                result and result.done() and result.result().status == GoalStatus.STATUS_SUCCEEDED
            )

        while not (arrived() or ended()):
            due = time.monotonic() + REPLAN
            plan = self._wait(self._wait(self._planner.send_goal_async(goal)).get_result_async())
            if plan.status == GoalStatus.STATUS_SUCCEEDED and not arrived():
                path = FollowPath.Goal(path=plan.result.path)
                following = self._wait(self._controller.send_goal_async(path))
                result = following.get_result_async()
            self._graph.until(lambda due=due: arrived() or ended() or time.monotonic() > due)
        if following and not result.done():
            self._wait(following.cancel_goal_async())
        return bool(arrived())

    def _wait(self, future):
        self._graph.until(future.done)
        return future.result()
