"""Listens to the network. It publishes nothing."""

import time
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.topic_endpoint_info import TopicEndpointInfo

from cali_nav.bridges.ros1.table import BRIDGE_NODE
from cali_nav.doctor.observations import Endpoint, Observations, Stream
from cali_nav.nodes import topics
from cali_nav.nodes.health import Health, healths_in
from cali_nav.nodes.stack_node import remap_arguments
from cali_nav.planning.odometry_messages import seconds
from cali_nav.robot import Robot

DISCOVERY_TIME = 3.0


class Listener(Node):
    def __init__(self, executor: Executor, robot: Robot, namespace: str) -> None:
        super().__init__("cali_doctor", namespace=namespace, cli_args=remap_arguments(robot))
        self._spinner, self._robot = executor, robot
        self._nodes: dict[str, Health] = {}
        self._simulated_time: float | None = None
        executor.add_node(self)

    def listen(self, duration: float) -> Observations:
        self.create_subscription(DiagnosticArray, topics.DIAGNOSTICS.name, self._on_health, 50)
        self.create_subscription(topics.CLOCK.type, topics.CLOCK.name, self._on_clock, topics.LOSSY)
        self._spin(DISCOVERY_TIME)
        # As the stack does, it leaves raw frames alone where there are compressed ones.
        compressed = self._stream(topics.COMPRESSED_IMAGE).publishers
        camera = self._hear(topics.COMPRESSED_IMAGE if compressed else topics.IMAGE)
        odometries = [self._hear(topics.ODOM)]
        if self._robot.pose_as_odometry:
            odometries.append(self._hear(topics.POSE))
        info = self._hear(topics.CAMERA_INFO)
        self._spin(duration)
        published = {
            name: kinds
            for name, kinds in self.get_topic_names_and_types()
            if self.count_publishers(name)
        }
        return Observations(
            camera=camera,
            camera_info=info,
            odometry=next((stream for stream in odometries if stream.arrivals), odometries[0]),
            command=self._stream(topics.COMMAND),
            nodes=self._nodes,
            topics=published,
            ended=self._now(),
        )

    def _stream(self, topic: topics.Topic) -> Stream:
        name = self.resolve_topic_name(topic.name)
        publishers = [_endpoint(each) for each in self.get_publishers_info_by_topic(name)]
        subscribers = [_endpoint(each) for each in self.get_subscriptions_info_by_topic(name)]
        return Stream(name, publishers, subscribers)

    def _hear(self, topic: topics.Topic) -> Stream:
        stream = self._stream(topic)
        offers = [each.qos_profile for each in self.get_publishers_info_by_topic(stream.name)]
        qos = QoSProfile(depth=5)
        if not all(each.reliable for each in stream.publishers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        latched = offers and all(o.durability == DurabilityPolicy.TRANSIENT_LOCAL for o in offers)
        if latched and topic is topics.CAMERA_INFO:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        self.create_subscription(topic.type, topic.name, partial(self._on_message, stream), qos)
        return stream

    def _on_message(self, stream: Stream, message: Any) -> None:
        stream.arrivals.append((self._now(), seconds(message.header.stamp)))
        stream.latest = message

    def _on_clock(self, message: Any) -> None:
        self._simulated_time = seconds(message.clock)

    def _on_health(self, report: DiagnosticArray) -> None:
        self._nodes.update(healths_in(report, self.get_namespace(), [BRIDGE_NODE]))

    def _now(self) -> float:
        return time.time() if self._simulated_time is None else self._simulated_time

    def _spin(self, duration: float) -> None:
        end = time.monotonic() + duration
        while time.monotonic() < end:
            self._spinner.spin_once(timeout_sec=0.1)


def _endpoint(info: TopicEndpointInfo) -> Endpoint:
    reliable = info.qos_profile.reliability == ReliabilityPolicy.RELIABLE
    return Endpoint(info.node_name, info.topic_type, reliable)
