"""The operator's web page. It reaches the stack only as any other ROS node could."""
