# The Collision Monitor for Humble, in place of the one in nav2.yaml, whose other blocks still apply.
#
# Humble's monitor ignores a silent source. There the stop comes from the local costmap's
# expected_update_rate and the smoother's velocity_timeout, so keep both.

collision_monitor:
  ros__parameters:
    base_frame_id: base_link
    odom_frame_id: odom
    # Humble's bring-up does not start the monitor. Put it between Nav2 and the motor driver.
    cmd_vel_in_topic: cmd_vel
    cmd_vel_out_topic: cmd_vel_safe
    source_timeout: 0.5
    observation_sources: [terrain]
    terrain:
      type: scan
      topic: /terrain_al/scan
    polygons: [terrain_stop]
    terrain_stop:
      type: polygon
      action_type: stop
      max_points: 0  # A thin post is one beam.
      points: [1.0, 0.35, 1.0, -0.35, -0.1, -0.35, -0.1, 0.35]  # BLIND: the first two x.
