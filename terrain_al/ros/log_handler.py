"""The way from Python's logging, which the ROS-free core uses, into the node's log."""

import logging

from rclpy.node import Node


class NodeLogHandler(logging.Handler):
    """Passes the package's warnings and errors to a node, and so to /rosout."""

    def __init__(self, node: Node) -> None:
        super().__init__(logging.WARNING)
        self._logger = node.get_logger()
        logging.getLogger('terrain_al').addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy allows only one severity for each line of code that logs.
        if record.levelno > logging.WARNING:
            self._logger.error(self.format(record))
        else:
            self._logger.warning(self.format(record))

    def close(self) -> None:
        logging.getLogger('terrain_al').removeHandler(self)
        super().close()
