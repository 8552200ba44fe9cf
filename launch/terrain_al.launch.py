"""The node on a robot: ros2 launch terrain_al terrain_al.launch.py image:=/camera/image_raw"""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction

from terrain_al.errors import InputError
from terrain_al.ros import launching
from terrain_al.ros.settings import camera_names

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
CAMERA_TOPICS = ('image', 'camera_info', *DEPTHS)  # With `cameras`, each has its own: front/image.


def arguments():
    inputs = [
        DeclareLaunchArgument(n, default_value=n, description=text) for n, text in INPUTS.items()
    ]
    inputs += [DeclareLaunchArgument(n, default_value='', description=t) for n, t in DEPTHS.items()]
    return [*inputs, *launching.arguments(launching.NODE_PARAMETERS, namespace='')]


def nodes(context):
    typed = context.launch_configurations
    cameras = camera_names(typed['cameras'])
    own = launching.camera_parameters(cameras)
    topics = [f'{camera}/{name}' for camera in cameras if camera for name in CAMERA_TOPICS]
    launching.refuse_misspelt(context, arguments(), [*own, *topics])
    given = launching.given(context, [*launching.NODE_PARAMETERS, *own])
    remaps = {name: typed[name] for name in (*INPUTS, *DEPTHS, *topics) if typed.get(name)}
    if topics:
        for name in CAMERA_TOPICS[:-1]:
            if remaps.get(name, name) != name:
                raise InputError(f'with cameras, {name} belongs to none: set {cameras[0]}/{name}')
        if 'points' in remaps:  # One lidar serves them all.
            remaps = {f'{camera}/points': remaps['points'] for camera in cameras} | remaps
    elif remaps.keys() & DEPTHS:
        given.setdefault('use_depth', 'always')
    parameters = [launching.parameter_file(context), given]
    return [launching.node('terrain_node', parameters, list(remaps.items()))]


def generate_launch_description():
    return LaunchDescription([*arguments(), OpaqueFunction(function=nodes)])
