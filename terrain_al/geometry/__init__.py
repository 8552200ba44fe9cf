"""From pixels to metres: the lens, the mount, the scan and the grid."""
