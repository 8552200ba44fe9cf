"""Scans and grids as messages."""

from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from terrain_al.geometry.grid import Grid
from terrain_al.geometry.scan import ANGLE_MIN, ANGLE_STEP, BEARINGS, Scan


def to_laser_scan(scan: Scan, header: Header) -> LaserScan:
    """Return a scan as a message. Its beams are all taken at the stamp."""
    message = LaserScan(
        header=header,
        angle_min=ANGLE_MIN,
        angle_max=float(BEARINGS[-1]),
        angle_increment=ANGLE_STEP,
        range_min=scan.range_min,
        range_max=scan.view.range_max,
    )
    message.ranges.frombytes(scan.ranges.tobytes())
    return message


def to_occupancy(grid: Grid, scan: Scan, header: Header, ground_z: float) -> OccupancyGrid:
    """Return a scan's grid as a message."""
    cells = grid.draw(scan)
    message = OccupancyGrid(header=header)
    info, corner = message.info, message.info.origin.position
    info.map_load_time, info.resolution = header.stamp, grid.resolution
    info.height, info.width = cells.shape
    corner.x, corner.y, corner.z = -grid.half, -grid.half, ground_z
    message.data.frombytes(cells.tobytes())
    return message
