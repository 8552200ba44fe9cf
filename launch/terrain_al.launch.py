"""The node on a robot: ros2 launch terrain_al terrain_al.launch.py image:=/camera/image_raw"""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration

from terrain_al.ros import launching

INPUTS = {
    'image': "The camera's topic",
    'camera_info': 'Its calibration; by default beside image',
    'odom': "The robot's odometry, which lets the map remember",
    'imu': 'Its IMU, which corrects for bumps',
}
DEPTHS = {
    'depth': 'A depth image that is registered to the camera, which guards the mask by shape',
    'points': 'A point cloud, in place of depth',
}


def arguments():
    inputs = [
        DeclareLaunchArgument(n, default_value=n, description=text) for n, text in INPUTS.items()
    ]
    inputs += [DeclareLaunchArgument(n, default_value='', description=t) for n, t in DEPTHS.items()]
    return [*inputs, *launching.arguments(launching.NODE_PARAMETERS, namespace='')]


def nodes(context):
    launching.refuse_misspelt(context, arguments())
    given = launching.given(context, launching.NODE_PARAMETERS)
    depths = [name for name in DEPTHS if context.launch_configurations[name]]
    if depths:
        given.setdefault('use_depth', 'always')
    remappings = [(name, LaunchConfiguration(name)) for name in (*INPUTS, *depths)]
    return [launching.node('terrain_node', [launching.parameter_file(context), given], remappings)]


def generate_launch_description():
    return LaunchDescription([*arguments(), OpaqueFunction(function=nodes)])
