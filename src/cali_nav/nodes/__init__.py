"""Lifecycle nodes: thin ROS shells round the core."""
