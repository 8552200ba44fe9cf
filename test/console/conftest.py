from support.browser import browsers, engine, visit  # noqa: F401
from support.console import served  # noqa: F401
