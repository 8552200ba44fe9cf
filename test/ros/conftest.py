from support.ros import graph  # noqa: F401
from support.scene import taught  # noqa: F401
