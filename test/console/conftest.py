from support.browser import browser, visit  # noqa: F401
from support.console import served  # noqa: F401
