# What crosses between a ROSbot 2.0 Pro on Noetic and the stack, in the format of ros1_bridge's
# parameter_bridge. That ignores `direction`, and bridges both ways; `cali bridge` keeps to it.
topics:
  - topic: /camera/rgb/image_raw/compressed
    type: sensor_msgs/msg/CompressedImage
    queue_size: 1
    direction: 1to2
  - topic: /camera/rgb/camera_info
    type: sensor_msgs/msg/CameraInfo
    queue_size: 1
    direction: 1to2
    qos: {history: keep_last, depth: 1, durability: transient_local}
  - topic: /odom
    type: nav_msgs/msg/Odometry
    queue_size: 10
    direction: 1to2
  # The firmware's odometry, which is all there is unless the robot's EKF runs.
  - topic: /pose
    type: geometry_msgs/msg/PoseStamped
    queue_size: 10
    direction: 1to2
  - topic: /e_stop
    type: std_msgs/msg/Bool
    queue_size: 100
    direction: 1to2
    qos: {history: keep_last, depth: 1, durability: transient_local}
  - topic: /cmd_vel_teleop
    type: geometry_msgs/msg/Twist
    queue_size: 1
    direction: 1to2
  - topic: /cmd_vel
    type: geometry_msgs/msg/Twist
    queue_size: 1
    direction: 2to1
  - topic: /segmentation/labels
    type: sensor_msgs/msg/Image
    queue_size: 1
    direction: 2to1
