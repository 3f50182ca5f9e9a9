# The parameters that are most often changed. docs/reference.md lists them all.
# Copy this file, keep the lines that you change, and pass it as params:=FILE.
/**/cost_image_builder:
  ros__parameters:
    alpha: 0.15
    # From 0 (free) to 1 (blocks). A class that has no cost blocks.
    class_costs:
      trail: 0.0
      grass: 0.3

/**/local_planner:
  ros__parameters:
    speed_share: 1.0
    goal_tolerance: 0.3
