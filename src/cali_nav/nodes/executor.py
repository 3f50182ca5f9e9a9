"""Runs the callbacks that come with every frame, with little ado."""

import time

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.subscription import Subscription

FULL_SPIN_PERIOD = 1.0


class QuickExecutor(SingleThreadedExecutor):
    """rclpy's own executor spends about 0.3 ms on each message, in tasks and bookkeeping for every
    kind of entity. Its EventsExecutor is quick, but is experimental, and fails on a callback that
    takes a message's info. So subscriptions and timers are served here, and services and QoS
    events are left to rclpy. It is for nodes without clients, coroutines or guard conditions.
    """

    _full_spin_due = 0.0

    def spin_once(self, timeout_sec: float | None = None) -> None:
        nodes = self.get_nodes()
        subscriptions = [each for node in nodes for each in node.subscriptions]
        timers = [each for node in nodes for each in node.timers]
        services = [each for node in nodes for each in node.services]
        waiting = rclpy_implementation.WaitSet(
            len(subscriptions), 0, len(timers), 0, len(services), 0, self.context.handle
        )
        waiting.clear_entities()
        for add, entities in (
            (waiting.add_subscription, subscriptions),
            (waiting.add_timer, timers),
            (waiting.add_service, services),
        ):
            for entity in entities:
                add(entity.handle)
        waiting.wait(-1 if timeout_sec is None else round(timeout_sec * 1e9))
        # Subscriptions come first, because a timer or a service may destroy one.
        heard = waiting.get_ready_entities("subscription")
        due, called = waiting.get_ready_entities("timer"), waiting.get_ready_entities("service")
        for subscription in subscriptions if heard else ():
            if subscription.handle.pointer in heard:
                _deliver(subscription)
        for timer in timers if due else ():
            if timer.handle.pointer in due and timer.is_ready():
                timer.handle.call_timer()
                timer.callback()
        if called or time.monotonic() > self._full_spin_due:
            self._full_spin_due = time.monotonic() + FULL_SPIN_PERIOD
            super().spin_once(timeout_sec=0)


def _deliver(subscription: Subscription) -> None:
    if taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
        with_info = subscription._callback_type is Subscription.CallbackType.WithMessageInfo
        subscription.callback(*taken[: 1 + with_info])
