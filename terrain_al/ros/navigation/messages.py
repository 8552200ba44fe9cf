"""Scans and grids as messages."""

import numpy as np
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.geometry.beams import ANGLE_MIN, ANGLE_STEP, BEARINGS
from terrain_al.geometry.local_map import LocalMap, Scan


def to_laser_scan(ranges: np.ndarray, scan: Scan, header: Header) -> LaserScan:
    """Return ranges with a scan's limits as a message. Its beams are all taken at the stamp."""
    message = LaserScan(
        header=header,
        angle_min=ANGLE_MIN,
        angle_max=float(BEARINGS[-1]),
        angle_increment=ANGLE_STEP,
        range_min=scan.range_min,
        range_max=scan.range_max,
    )
    message.ranges.frombytes(ranges.tobytes())
    return message


def to_occupancy(local: LocalMap, scan: Scan, header: Header, ground_z: float) -> OccupancyGrid:
    """Return the grid of a map's latest scan as a message."""
    cells, grid = local.draw(scan), local.grid
    message = OccupancyGrid(header=header)
    info, corner = message.info, message.info.origin.position
    info.map_load_time, info.resolution = header.stamp, grid.resolution
    info.height, info.width = cells.shape
    corner.x, corner.y, corner.z = -grid.half, -grid.half, ground_z
    message.data.frombytes(cells.tobytes())
    return message
