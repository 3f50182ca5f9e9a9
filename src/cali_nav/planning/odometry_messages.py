"""Odometry from ROS messages, of rclpy or of a bag: only their fields are used."""

from typing import Any

from cali_nav.geometry.pose import STOP, Pose, Velocity, roll_pitch_yaw
from cali_nav.planning.odometry import BODY_FRAME, Odometry


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def frame_name(name: str) -> str:
    """ROS 1 writes `/odom` for the frame that ROS 2 calls `odom`."""
    return name.lstrip("/")


def from_twist(twist: Any) -> Velocity:
    return Velocity(twist.linear.x, twist.angular.z)


def from_pose(message: Any) -> tuple[Pose, float, float]:
    """The pose on the ground, then roll and pitch."""
    turn = message.orientation
    roll, pitch, yaw = roll_pitch_yaw(turn.x, turn.y, turn.z, turn.w)
    return Pose(message.position.x, message.position.y, yaw), roll, pitch


def from_odometry(message: Any) -> Odometry:
    pose, roll, pitch = from_pose(message.pose.pose)
    stamp, frame = seconds(message.header.stamp), frame_name(message.header.frame_id)
    body = frame_name(message.child_frame_id) or BODY_FRAME
    return Odometry(stamp, pose, from_twist(message.twist.twist), roll, pitch, frame, body)


def from_stamped_pose(message: Any) -> Odometry:
    """Without a velocity."""
    pose, roll, pitch = from_pose(message.pose)
    frame = frame_name(message.header.frame_id)
    # A driver may leave the frame out, or name the body's where the odometry's belongs.
    frame = "odom" if frame in ("", BODY_FRAME) else frame
    return Odometry(seconds(message.header.stamp), pose, STOP, roll, pitch, frame)
