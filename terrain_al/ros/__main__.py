"""The package's ROS executables: `python -m terrain_al.ros terrain_node --ros-args ...`."""

import sys

from terrain_al.ros.process import run


def terrain_node() -> int:
    return run('terrain_al.ros.node', 'TerrainNode')


def replay_node() -> int:
    return run('terrain_al.ros.demo.replay', 'ReplayNode')


def operator_node() -> int:
    return run('terrain_al.ros.demo.operator', 'OperatorNode')


if __name__ == '__main__':
    executables = {main.__name__: main for main in (terrain_node, replay_node, operator_node)}
    if len(sys.argv) < 2 or sys.argv[1] not in executables:
        sys.exit(f'name one of {", ".join(executables)}')
    sys.exit(executables[sys.argv.pop(1)]())
