"""Scans and grids as messages."""

import numpy as np
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.geometry.beams import ANGLE_MIN, ANGLE_STEP, BEARINGS
from terrain_al.geometry.local_map import Scan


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


def to_occupancy(
    cells: np.ndarray, corner: complex, resolution: float, header: Header, ground_z: float
) -> OccupancyGrid:
    """Return int8 cells, whose corner is at x + iy in the header's frame, as a message."""
    message = OccupancyGrid(header=header)
    info, origin = message.info, message.info.origin.position
    info.map_load_time, info.resolution = header.stamp, resolution
    info.height, info.width = cells.shape
    origin.x, origin.y, origin.z = corner.real, corner.imag, ground_z
    message.data.frombytes(cells.tobytes())
    return message
