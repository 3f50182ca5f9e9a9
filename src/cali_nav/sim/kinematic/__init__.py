"""A fast engine without ROS or physics, whose labels are drawn from the scene."""
