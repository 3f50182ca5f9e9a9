"""`cali bridge`: ROS 1 topics for the stack, where upstream's ros1_bridge has no release."""
