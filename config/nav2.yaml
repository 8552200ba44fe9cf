# Nav2 on the scan, for Jazzy. Merge these blocks into your Nav2 parameters; on Humble take the
# Collision Monitor from nav2_humble.yaml.
#
# The values suit a robot up to 0.6 m wide whose blind distance, which the node logs, is under
# 1 m. The lines marked BLIND must exceed it. docs/nav2.md gives the reason for each value.

local_costmap:
  local_costmap:
    ros__parameters:
      width: 8
      height: 8
      plugins: [terrain_layer, inflation_layer]
      terrain_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        # The scan lies at ground level, which may be below zero in odom.
        min_obstacle_height: -100.0
        max_obstacle_height: 100.0
        # One source would mark its free beams as an arc whenever range_max, which depends on the
        # mount, is under obstacle_max_range. So one source marks and the other clears.
        observation_sources: ends ground
        ends:
          topic: /terrain_al/scan
          data_type: LaserScan
          marking: true
          clearing: false
          inf_is_valid: false
          obstacle_max_range: 4.0
          min_obstacle_height: -100.0
          max_obstacle_height: 100.0
          expected_update_rate: 0.5  # Seconds of silence after which the controller halts.
        ground:
          topic: /terrain_al/scan
          data_type: LaserScan
          marking: false
          clearing: true
          inf_is_valid: true
          raytrace_min_range: 1.0  # BLIND
          raytrace_max_range: 4.5
          min_obstacle_height: -100.0
          max_obstacle_height: 100.0
          expected_update_rate: 0.5
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer

# The planner must know the same obstacles, or it keeps sending the robot into them.
global_costmap:
  global_costmap:
    ros__parameters:
      plugins: [terrain_layer, inflation_layer]  # Put static_layer first if you have a map.
      rolling_window: true  # With a map, remove this and the size.
      width: 40
      height: 40
      terrain_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        min_obstacle_height: -100.0
        max_obstacle_height: 100.0
        observation_sources: ends ground
        ends:
          topic: /terrain_al/scan
          data_type: LaserScan
          marking: true
          clearing: false
          inf_is_valid: false
          obstacle_max_range: 4.0
          min_obstacle_height: -100.0
          max_obstacle_height: 100.0
        ground:
          topic: /terrain_al/scan
          data_type: LaserScan
          marking: false
          clearing: true
          inf_is_valid: true
          raytrace_min_range: 1.0  # BLIND
          raytrace_max_range: 4.5
          min_obstacle_height: -100.0
          max_obstacle_height: 100.0
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer

collision_monitor:
  ros__parameters:
    base_frame_id: base_link
    odom_frame_id: odom
    cmd_vel_in_topic: cmd_vel_smoothed
    cmd_vel_out_topic: cmd_vel
    source_timeout: 0.5  # A scan older than this stops the robot. 0 would turn that off.
    observation_sources: [terrain]
    terrain:
      type: scan
      topic: /terrain_al/scan
    polygons: [terrain_stop]
    terrain_stop:
      type: velocity_polygon
      action_type: stop
      min_points: 1  # A thin post is one beam.
      # The first that fits the command applies. Both hold the origin, where a covered lens shows.
      velocity_polygons: [forward, otherwise]
      forward:
        points: "[[1.0, 0.35], [1.0, -0.35], [-0.1, -0.35], [-0.1, 0.35]]"  # BLIND: the first two x.
        linear_min: 0.01
        linear_max: 100.0
        theta_min: -100.0
        theta_max: 100.0
      otherwise:  # The robot may still turn or back away from what stopped it.
        points: "[[0.1, 0.1], [0.1, -0.1], [-0.1, -0.1], [-0.1, 0.1]]"
        linear_min: -100.0
        linear_max: 100.0
        theta_min: -100.0
        theta_max: 100.0

# When the controller halts it may send nothing more; this turns its silence into a stop.
velocity_smoother:
  ros__parameters:
    velocity_timeout: 0.5
