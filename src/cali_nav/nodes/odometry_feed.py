"""Subscribes to the robot's odometry, in whichever form its profile says."""

from collections.abc import Callable

from geometry_msgs.msg import PoseStamped
from nav_msgs import msg as nav

from cali_nav.nodes import topics
from cali_nav.nodes.stack_node import StackNode
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.odometry_messages import from_odometry, from_stamped_pose
from cali_nav.planning.speedometer import Speedometer


def subscribe_to_odometry(node: StackNode, callback: Callable[[Odometry], None]) -> None:
    """A robot that gives only poses, as a ROSbot without its EKF does, is followed by those."""
    speedometer, odom_heard = Speedometer(node.robot.limits), False

    def on_odometry(message: nav.Odometry) -> None:
        nonlocal odom_heard
        odom_heard = True
        callback(from_odometry(message))

    def on_pose(message: PoseStamped) -> None:
        # The two differ in origin and drift, so there is no going back and forth between them.
        if not odom_heard:
            callback(speedometer.with_velocity(from_stamped_pose(message)))

    node.subscribe(topics.ODOM, on_odometry)
    if node.robot.pose_as_odometry:
        node.subscribe(topics.POSE, on_pose)
