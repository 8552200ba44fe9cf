"""What a planner reads, and the calibration and mount that it takes."""
