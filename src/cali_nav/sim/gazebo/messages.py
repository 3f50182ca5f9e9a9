"""Reads Gazebo's messages."""

from typing import Any

import numpy as np

from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.pose import Pose, roll_pitch_yaw


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nsec * 1e-9)


def pixels_of(image: Any) -> Pixels:
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)


def angles_of(orientation: Any) -> tuple[float, float, float]:
    return roll_pitch_yaw(orientation.x, orientation.y, orientation.z, orientation.w)


def pose_of(odometry: Any) -> Pose:
    position = odometry.pose.position
    return Pose(position.x, position.y, angles_of(odometry.pose.orientation)[2])


def vector_of(vector: Any) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z
