"""The messages that travel with a frame, for the bag writer and the replay alike.

Both have message classes of their own, so each passes `make(type, **fields)`, which builds one.
"""

import array
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from terrain_al.geometry.lens import Lens
from terrain_al.images.depth import as_millimetres
from terrain_al.logs.log import CAMERA_FRAME, LogFrame

IMAGE, COMPRESSED = 'sensor_msgs/msg/Image', 'sensor_msgs/msg/CompressedImage'
CAMERA_INFO, IMU = 'sensor_msgs/msg/CameraInfo', 'sensor_msgs/msg/Imu'
ODOMETRY, TF = 'nav_msgs/msg/Odometry', 'tf2_msgs/msg/TFMessage'
CLOUD = 'sensor_msgs/msg/PointCloud2'
COMPANIONS = {
    'camera_info': CAMERA_INFO,
    'tf': TF,
    'odom': ODOMETRY,
    'imu': IMU,
    'depth': IMAGE,
    'points': CLOUD,
}
BASE_FRAME, ODOM_FRAME = 'base_link', 'odom'
_ZERO = (0.0, 0.0, 0.0)

Make = Callable[..., Any]


def stamp_ns(header: Any) -> int:
    """Return a header's stamp in nanoseconds."""
    return header.stamp.sec * 10**9 + header.stamp.nanosec


def make_header(make: Make, stamp_ns: int, frame_id: str = CAMERA_FRAME) -> Any:
    """Return a std_msgs/Header."""
    sec, nanosec = divmod(stamp_ns, 10**9)
    stamp = make('builtin_interfaces/msg/Time', sec=sec, nanosec=nanosec)
    return make('std_msgs/msg/Header', stamp=stamp, frame_id=frame_id)


def make_image(make: Make, pixels: np.ndarray, header: Any) -> Any:
    """Return an unpadded bgr8, mono8 or 16UC1 image."""
    height, width = pixels.shape[:2]
    encoding = 'bgr8' if pixels.ndim == 3 else 'mono8' if pixels.itemsize == 1 else '16UC1'
    shape = {'height': height, 'width': width, 'step': pixels.nbytes // height}
    return make(
        IMAGE, header=header, encoding=encoding, is_bigendian=0, data=_bytes(pixels), **shape
    )


def make_cloud(make: Make, points: np.ndarray, header: Any) -> Any:
    """Return (n, 3) float32 points as a PointCloud2."""
    fields = [
        make('sensor_msgs/msg/PointField', name=name, offset=4 * axis, datatype=7, count=1)
        for axis, name in enumerate('xyz')
    ]
    shape = {'height': 1, 'width': len(points), 'point_step': 12, 'row_step': points.nbytes}
    flags = {'is_bigendian': False, 'is_dense': bool(np.isfinite(points).all())}
    return make(CLOUD, header=header, fields=fields, data=_bytes(points), **shape, **flags)


def _bytes(values: np.ndarray) -> array.array:
    data = array.array('B')  # Of any other type, rclpy would check every byte in Python.
    data.frombytes(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
    return data


def make_camera_info(make: Make, lens: Lens, header: Any) -> Any:
    """Return the calibration of a raw image through that lens, without its rectification."""
    k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]], float)
    whole = {'x_offset': 0, 'y_offset': 0, 'width': 0, 'height': 0, 'do_rectify': False}
    return make(
        CAMERA_INFO,
        header=header,
        width=lens.width,
        height=lens.height,
        distortion_model=lens.model,
        d=[float(number) for number in lens.distortion or [0] * 5],
        k=k.ravel().tolist(),
        r=np.eye(3).ravel().tolist(),
        p=(k @ np.eye(3, 4)).ravel().tolist(),
        binning_x=0,
        binning_y=0,
        roi=make('sensor_msgs/msg/RegionOfInterest', **whole),
    )


def make_companions(make: Make, frame: LogFrame, stamp_ns: int, *, tf: bool = True) -> dict:
    """Return the messages for what a frame has, by their names in COMPANIONS, all of one stamp."""
    in_odom, in_base = (make_header(make, stamp_ns, name) for name in (ODOM_FRAME, BASE_FRAME))
    messages, links = {}, []
    if frame.lens:
        in_camera = make_header(make, stamp_ns)
        messages['camera_info'] = make_camera_info(make, frame.lens, in_camera)
        if frame.depth is not None:
            messages['depth'] = make_image(make, as_millimetres(frame.depth), in_camera)
        if frame.points is not None:
            messages['points'] = make_cloud(make, frame.points, in_camera)
    if frame.mount:
        mount, axes = frame.mount, frame.mount.rotation
        if frame.lens and frame.lens.rectification:
            # The image goes out as a raw one, so its optical frame takes on the rectifying turn.
            axes = axes @ np.reshape(frame.lens.rectification, (3, 3)).T
        at = mount.x, mount.y, mount.height
        links.append(_link(make, in_base, CAMERA_FRAME, at, Rotation.from_matrix(axes)))
    heading = frame.pose.heading if frame.pose else 0.0
    if frame.pose:
        at, turn = (frame.pose.x, frame.pose.y, 0.0), Rotation.from_rotvec([0, 0, heading])
        messages['odom'] = _odometry(make, in_odom, at, turn)
        links.append(_link(make, in_odom, BASE_FRAME, at, turn))
    if frame.tilt:
        roll, pitch = frame.tilt
        messages['imu'] = _imu(make, in_base, Rotation.from_euler('ZYX', [heading, pitch, roll]))
    if links and tf:
        messages['tf'] = make(TF, transforms=links)
    return messages


def _geometry(make: Make, name: str, **fields: Any) -> Any:
    return make(f'geometry_msgs/msg/{name}', **fields)


def _vector(make: Make, numbers: Any, name: str = 'Vector3') -> Any:
    return _geometry(make, name, **dict(zip('xyzw', map(float, numbers), strict=False)))


def _quaternion(make: Make, turn: Rotation) -> Any:
    return _vector(make, turn.as_quat(), 'Quaternion')


def _link(make: Make, header: Any, child: str, at: tuple[float, ...], turn: Rotation) -> Any:
    transform = _geometry(
        make, 'Transform', translation=_vector(make, at), rotation=_quaternion(make, turn)
    )
    return _geometry(
        make, 'TransformStamped', header=header, child_frame_id=child, transform=transform
    )


def _odometry(make: Make, header: Any, at: tuple[float, ...], turn: Rotation) -> Any:
    position, unknown = _vector(make, at, 'Point'), [0.0] * 36
    pose = _geometry(make, 'Pose', position=position, orientation=_quaternion(make, turn))
    twist = _geometry(make, 'Twist', linear=_vector(make, _ZERO), angular=_vector(make, _ZERO))
    return make(
        ODOMETRY,
        header=header,
        child_frame_id=BASE_FRAME,
        pose=_geometry(make, 'PoseWithCovariance', pose=pose, covariance=unknown),
        twist=_geometry(make, 'TwistWithCovariance', twist=twist, covariance=unknown),
    )


def _imu(make: Make, header: Any, turn: Rotation) -> Any:
    not_measured = [-1.0] + [0.0] * 8
    return make(
        IMU,
        header=header,
        orientation=_quaternion(make, turn),
        orientation_covariance=[0.0] * 9,
        angular_velocity=_vector(make, _ZERO),
        angular_velocity_covariance=not_measured,
        linear_acceleration=_vector(make, _ZERO),
        linear_acceleration_covariance=not_measured,
    )
