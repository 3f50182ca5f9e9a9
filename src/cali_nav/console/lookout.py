"""Keeps the latest of what the stack publishes. Its callbacks do nothing more."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rclpy.subscription import Subscription

from cali_nav.bridges.ros1.table import BRIDGE_NODE
from cali_nav.nodes import topics
from cali_nav.nodes.health import Health, healths_in
from cali_nav.nodes.stack_node import remap_arguments
from cali_nav.nodes.topics import Topic
from cali_nav.robot import Robot

T = TypeVar("T")
LINGER = 1.5
"""Seconds after a browser last asked for a topic that we stop the stack from making it."""
KEPT = 9


class Heard(NamedTuple, Generic[T]):
    message: T
    at: float

    @property
    def age(self) -> float:
        return time.monotonic() - self.at


class Lookout(Node):
    def __init__(self, robot: Robot, namespace: str) -> None:
        super().__init__(
            "console",
            namespace=namespace,
            cli_args=remap_arguments(robot),
            start_parameter_services=False,
        )
        self.healths: dict[str, Heard[Health]] = {}
        self.parameter_events = 0
        self._wanted: dict[str, tuple[Topic, float]] = {}
        self._listening: dict[str, Subscription] = {}
        self._heard: dict[str, deque[Heard[Any]]] = {}
        self._subscribe(topics.DIAGNOSTICS, self._on_diagnostics)
        self._subscribe(topics.PARAMETER_EVENTS, self._on_parameter_event)
        self.create_timer(0.2, self._follow_demand)

    def recent(self, topic: Topic) -> list[Heard[Any]]:
        """Oldest first. Asking is what has the topic subscribed to, from another thread too."""
        self._wanted[topic.name] = topic, time.monotonic()
        return list(self._heard.get(topic.name, ()))

    def latest(self, topic: Topic) -> Heard[Any] | None:
        return next(reversed(self.recent(topic)), None)

    def _subscribe(self, topic: Topic, callback: Callable[[Any], None]) -> Subscription:
        return self.create_subscription(topic.type, topic.name, callback, topic.qos)

    def _follow_demand(self) -> None:
        for topic, asked_at in list(self._wanted.values()):
            wanted = time.monotonic() < asked_at + LINGER
            if wanted and topic.name not in self._listening:
                self._listening[topic.name] = self._subscribe(topic, self._keeper(topic))
            elif not wanted and topic.name in self._listening:
                self.destroy_subscription(self._listening.pop(topic.name))
                del self._heard[topic.name]

    def _keeper(self, topic: Topic) -> Callable[[Any], None]:
        kept = self._heard[topic.name] = deque(maxlen=KEPT)
        return lambda message: kept.append(Heard(message, time.monotonic()))

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for node, health in healths_in(report, self.get_namespace(), [BRIDGE_NODE]):
            self.healths[node] = Heard(health, time.monotonic())

    def _on_parameter_event(self, _: Any) -> None:
        self.parameter_events += 1
