# For a robot with depth: the mask in kiwicampus/semantic_segmentation_layer, which needs no flat
# ground. The cloud must be organised and registered to the colour image, one point per pixel.
#
# This layer does not notice a silent source. Keep the Collision Monitor from `terrain-al nav2`.
# Nor does it filter by height: a ceiling, or a branch that the robot could pass under, is an
# obstacle in the mask and blocks the ground below it.
#
# With `kinds`, read /terrain_al/kinds in place of the mask, list each kind in class_types as the
# commented lines do, and give `ground` the highest of their costs.

local_costmap:
  local_costmap:
    ros__parameters:
      plugins: [terrain_layer, inflation_layer]
      terrain_layer:
        plugin: semantic_segmentation_layer::SemanticSegmentationLayer
        observation_sources: camera
        camera:
          segmentation_topic: /terrain_al/mask
          confidence_topic: /terrain_al/confidence
          labels_topic: /terrain_al/label_info
          pointcloud_topic: /camera/depth_registered/points  # Your camera's.
          min_obstacle_distance: 0.3  # Beyond the robot's own body, which is unknown in the mask.
          max_obstacle_distance: 5.0
          tile_map_decay_time: 5.0
          use_cost_selection: true  # Of the pixels on one cell, the costliest counts.
          class_types: [drivable, blocked]
          drivable:
            classes: [ground]
            base_cost: 0
            max_cost: 0
          # lawn:
          #   classes: [lawn]
          #   base_cost: 102  # The kind's cost of 40, out of 254 instead of 100.
          #   max_cost: 102
          blocked:
            classes: [obstacle, unknown]
            # Unknown has confidence 0, so it never passes mark_confidence to reach max_cost.
            base_cost: 254
            max_cost: 254
            dominant_priority: true
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
