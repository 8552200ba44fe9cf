"""A log, the node and a scripted operator: ros2 launch terrain_al replay.launch.py log:=LOG

They keep to their own namespace and a temporary session, unless the arguments say otherwise.
"""

import atexit
import shutil
import tempfile

from launch import LaunchDescription
from launch.actions import OpaqueFunction, Shutdown

from terrain_al.ros import launching
from terrain_al.ros.demo.settings import REPLAY_NAMESPACE
from terrain_al.ros.demo.supervisor import world_mount

REPLAY_PARAMETERS = ['log', 'topic', 'depth', 'rough', 'classes', 'rate', 'loop']
GLOBAL_TOPICS = ['/diagnostics', '/tf', '/tf_static']


def arguments():
    parameters = [*REPLAY_PARAMETERS, 'labels', *launching.NODE_PARAMETERS]
    return launching.arguments(parameters, namespace=REPLAY_NAMESPACE)


def nodes(context):
    launching.refuse_misspelt(context, arguments())
    replay = launching.given(context, REPLAY_PARAMETERS)
    node = launching.given(context, launching.NODE_PARAMETERS)
    operator = launching.given(context, ['labels'])
    # The script answers unasked only where no person does, and never into a person's session.
    scripted = operator.get(
        'labels', not (node.get('console') or node.get('self_teach') or 'session' in node)
    )

    folder = tempfile.mkdtemp(prefix='terrain_al-')
    atexit.register(shutil.rmtree, folder)
    # These come after the file, which may be the robot's own.
    forced = {
        'session': f'{folder}/session.db',
        'image_transport': 'raw',
        'autostart': True,
        'use_sim_time': False,
        'console_port': 0,
        **({} if 'log' in replay else world_mount()),
    }
    actions = [
        launching.node(
            'terrain_node',
            [launching.parameter_file(context), forced | node],
            [(topic, topic.lstrip('/')) for topic in GLOBAL_TOPICS],
            on_exit=Shutdown(),
        ),
        launching.node('replay_node', [replay], on_exit=stop_on_failure),
    ]
    return [*actions, launching.node('operator_node', [operator])] if scripted else actions


def stop_on_failure(event, context):
    """A log that has ended leaves its questions open, but one that cannot be read ends it all."""
    return [Shutdown()] if event.returncode else []


def generate_launch_description():
    return LaunchDescription([*arguments(), OpaqueFunction(function=nodes)])
