"""The names that a program without ROS needs. See docs/python.md."""

from cali_nav.configuration import load_configuration
from cali_nav.datasets.pictures import read_rgb
from cali_nav.errors import InputError
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.pipeline import Pipeline
from cali_nav.planning.missions import TrailFollowing, Waypoints
from cali_nav.planning.odometry import LostError, Odometry
from cali_nav.robot import load_robot

__all__ = [
    "InputError",
    "Lens",
    "LostError",
    "Odometry",
    "Pipeline",
    "Pose",
    "TrailFollowing",
    "Velocity",
    "Waypoints",
    "load_configuration",
    "load_robot",
    "read_rgb",
]
