from support.ros import graph  # noqa: F401
from support.ros_scene import taught  # noqa: F401
