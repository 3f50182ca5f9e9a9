"""Makes the simulated robot look like the real one: its sensors in, its commands out."""

import time
from collections import deque
from typing import Any

from gz.msgs.image_pb2 import Image
from gz.msgs.imu_pb2 import IMU
from gz.msgs.odometry_pb2 import Odometry
from gz.msgs.twist_pb2 import Twist
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from cali_nav.geometry.pose import STOP, Velocity
from cali_nav.nodes import messages, topics
from cali_nav.planning.odometry_messages import from_twist
from cali_nav.robot import Robot
from cali_nav.sim.dead_reckoning import DeadReckoning
from cali_nav.sim.gazebo.messages import pixels_of, pose_of, stamp_of, vector_of
from cali_nav.sim.gazebo.server import Server
from cali_nav.sim.gazebo.world import lens_of


class GazeboBridge:
    """Gazebo's own thread calls the sensor methods."""

    def __init__(self, node: Node, server: Server, robot: Robot) -> None:
        self._robot, self._lens = robot, lens_of(robot)
        self._clock, self._odom, self._image = (
            node.create_publisher(topic.type, topic.name, topic.qos)
            for topic in (topics.CLOCK, topics.ODOM, topics.IMAGE)
        )
        self._info = node.create_publisher(
            topics.CAMERA_INFO.type, topics.CAMERA_INFO.name, topics.LATCHED
        )
        self._reckoning = DeadReckoning()
        self._time, self._commanded_at = 0.0, 0.0
        self.frames: deque[tuple[Any, float]] = deque(maxlen=16)
        """The last frames, each with the wall time at which it was published."""
        self._drive = server.node.advertise("/drive", Twist)
        command = topics.STAMPED_COMMAND if robot.stamped_commands else topics.COMMAND
        node.create_subscription(command.type, command.name, self._on_command, topics.NEWEST)
        server.node.subscribe(Image, "/camera", self._on_frame)
        server.node.subscribe(IMU, "/imu", self._on_imu)
        server.node.subscribe(Odometry, "/wheels", self._on_wheels)

    def _on_frame(self, frame: Image) -> None:
        header = Header(stamp=messages.to_stamp(stamp_of(frame)), frame_id="camera_optical_frame")
        image = messages.to_image(pixels_of(frame), header)
        self.frames.append((frame, time.monotonic()))
        self._image.publish(image)
        self._info.publish(messages.to_camera_info(self._lens, header))

    def _on_imu(self, imu: IMU) -> None:
        self._reckoning.add_imu(
            stamp_of(imu), vector_of(imu.angular_velocity), vector_of(imu.linear_acceleration)
        )

    def _on_wheels(self, wheels: Odometry) -> None:
        self._time = stamp_of(wheels)
        self._clock.publish(Clock(clock=messages.to_stamp(self._time)))
        odometry = self._reckoning.add_wheels(self._time, pose_of(wheels), wheels.twist.linear.x)
        self._odom.publish(messages.to_odometry(odometry))
        # Gazebo's drive keeps a command for ever, where the real base gives up on it.
        if self._time - self._commanded_at > self._robot.limits.command_timeout:
            self._send(STOP)

    def _on_command(self, command: Any) -> None:
        self._send(from_twist(command.twist if self._robot.stamped_commands else command))

    def _send(self, velocity: Velocity) -> None:
        self._commanded_at = self._time
        self._drive.publish(Twist(linear={"x": velocity.speed}, angular={"z": velocity.turn_rate}))
