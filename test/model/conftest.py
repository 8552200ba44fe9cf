from support.scene import taught  # noqa: F401
