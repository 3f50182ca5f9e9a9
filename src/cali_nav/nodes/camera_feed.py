"""Subscribes to the camera in the way that its driver serves best."""

from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.qos import ReliabilityPolicy
from rclpy.subscription import Subscription

from cali_nav.nodes import topics
from cali_nav.nodes.stack_node import StackNode
from cali_nav.perception.decoding import LOSS_REMEDY

SEARCH_PERIOD = 0.5
HEAVY_LOSS = 0.7


class CameraFeed:
    """Compressed frames are preferred, because raw ones swamp Wi-Fi.

    It subscribes reliably where the driver offers that: with default DDS settings, a best-effort
    subscriber loses nearly every large frame.
    """

    def __init__(self, node: StackNode, callback: Callable[[Any], None]) -> None:
        self._node, self._callback = node, callback
        self._subscription: Subscription | None = None
        self._choice: tuple[str, bool] | None = None
        self._numbers: deque[int] = deque(maxlen=10)
        node.every(SEARCH_PERIOD, self._search)
        self._search()

    @property
    def topic(self) -> str:
        return self._node.resolve_topic_name(self._choice[0] if self._choice else topics.IMAGE.name)

    @property
    def complaint(self) -> str | None:
        """About frames that a best-effort driver sent, and that never came."""
        numbers = self._numbers
        sent = numbers[-1] - numbers[0] if self._is_lossy and numbers else 0
        if sent < 10 or (lost := 1 - (len(numbers) - 1) / sent) < HEAVY_LOSS:
            return None
        return f"{lost:.0%} of the frames on {self.topic} are lost. {LOSS_REMEDY}"

    def explain_silence(self) -> str:
        return f"nothing is arriving on {self.topic}" + f". {LOSS_REMEDY}" * self._is_lossy

    @property
    def _is_lossy(self) -> bool:
        return self._choice == (topics.IMAGE.name, False)

    def _receive(self, frame: Any, info: dict[str, Any]) -> None:
        if (number := info["publication_sequence_number"]) is not None:
            self._numbers.append(number)
        self._callback(frame)

    def _search(self) -> None:
        for topic in (topics.COMPRESSED_IMAGE, topics.IMAGE):
            name = self._node.resolve_topic_name(topic.name)
            if publishers := self._node.get_publishers_info_by_topic(name):
                reliable = all(
                    p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers
                )
                if self._choice != (topic.name, reliable):
                    self._switch(topic, reliable)
                return

    def _switch(self, topic: topics.Topic, reliable: bool) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        qos = topics.NEWEST if reliable else topics.NEWEST_LOSSY
        self._subscription = self._node.subscribe(topic, self._receive, qos)
        self._numbers.clear()
        self._choice = topic.name, reliable
