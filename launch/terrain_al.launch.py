"""The node on a robot: ros2 launch terrain_al terrain_al.launch.py image:=/camera/image_raw"""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration

from terrain_al.ros import launching

PARAMETERS = [*launching.NODE_PARAMETERS, 'image_transport', 'autostart', 'use_sim_time']


def nodes(context):
    parameters = [launching.parameter_file(context), launching.given(context, PARAMETERS)]
    return [launching.node('terrain_node', parameters, [('image', LaunchConfiguration('image'))])]


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument('image', default_value='image', description="The camera's topic"),
            *launching.arguments(PARAMETERS, namespace=''),
            OpaqueFunction(function=nodes),
        ]
    )
