"""What the stack's lifecycle nodes share: transitions, parameters and health."""

import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Generic

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription

from cali_nav.errors import InputError
from cali_nav.nodes import topics
from cali_nav.nodes.parameters import LiveSettings, S
from cali_nav.nodes.topics import Topic
from cali_nav.robot import Robot

HEALTH_PERIOD = 1.0


def remap_arguments(robot: Robot) -> list[str]:
    rules = [f"{ours}:={theirs}" for ours, theirs in robot.remaps.items()]
    return ["--ros-args", *(word for rule in rules for word in ("-r", rule))]


class StackNode(LifecycleNode, Generic[S]):
    """A subclass builds its core in `prepare`, and wires it up in `connect`.

    Whatever `connect` opens is closed on deactivation. InputError from any step is logged
    and reported on /diagnostics, and the node lives on.
    """

    def __init__(self, name: str, robot: Robot, settings: S) -> None:
        super().__init__(
            name,
            cli_args=remap_arguments(robot),
            automatically_declare_parameters_from_overrides=True,
        )
        self.robot = robot
        self.fault: str | None = None
        self.figures: dict[str, str] = {}
        self._prepared = False
        self._connections = ExitStack()
        self._live = LiveSettings(self, settings, self._adopt_if_prepared)
        self._health = self.create_publisher(DiagnosticArray, topics.DIAGNOSTICS.name, 10)
        self.create_timer(
            HEALTH_PERIOD, self._report, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._refuse_transitions_that_are_not_allowed()

    def prepare(self) -> None:
        """Builds the core from `self.settings`."""

    def connect(self) -> None:
        raise NotImplementedError

    def disconnect(self) -> None:
        """The last chance to publish."""

    def adopt(self, settings: S) -> None:
        """Takes changed settings into use, or raises InputError. `self.settings` are the old."""

    def update_figures(self) -> None:
        """Called before each report on /diagnostics."""

    @property
    def settings(self) -> S:
        return self._live.current

    @property
    def state(self) -> str:
        return str(self._state_machine.current_state[1])

    def now(self) -> float:
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def publisher(self, topic: Topic) -> Publisher:
        publisher = self.create_publisher(topic.type, topic.name, topic.qos)
        self._connections.callback(self.destroy_publisher, publisher)
        return publisher

    def subscribe(
        self, topic: Topic, callback: Callable[..., None], qos: QoSProfile | None = None
    ) -> Subscription:
        profiles = [qos] if qos else topic.heard_with or [topic.qos]
        for profile in profiles:
            # Of several profiles, some are bound not to match: that is not worth a warning.
            events = SubscriptionEventCallbacks(use_default_callbacks=len(profiles) == 1)
            subscription = self.create_subscription(
                topic.type, topic.name, callback, profile, event_callbacks=events
            )
            self._connections.callback(self.destroy_subscription, subscription)
        return subscription

    def serve(self, kind: type, name: str, callback: Callable[[Any], str]) -> None:
        """`callback` returns the reply's message, or raises InputError to refuse."""

        def answer(request: Any, response: Any) -> Any:
            try:
                response.success, response.message = True, callback(request)
            except InputError as error:
                response.success, response.message = False, str(error)
            return response

        self._connections.callback(self.destroy_service, self.create_service(kind, name, answer))

    def every(self, period: float, callback: Callable[[], None]) -> None:
        """By the wall clock, which goes on when a simulator does not."""
        timer = self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._connections.callback(self.destroy_timer, timer)

    def set_fault(self, fault: str | None) -> None:
        changed, self.fault = (fault is None) != (self.fault is None), fault
        if fault:
            self.get_logger().warning(fault, throttle_duration_sec=5.0)
        if changed:
            self._report()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        outcome = self._attempt(self.prepare)
        self._prepared = outcome == TransitionCallbackReturn.SUCCESS
        return outcome

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.activated_at = time.time()
        outcome = self._attempt(self.connect)
        if outcome != TransitionCallbackReturn.SUCCESS:
            self._connections.close()
        return outcome

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        with self._connections:
            self._attempt(self.disconnect)
        # A failure would leave the node active, with nothing connected.
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._prepared = False
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        return self.on_deactivate(state) if state.label == "active" else self.on_cleanup(state)

    def _attempt(self, step: Callable[[], None]) -> TransitionCallbackReturn:
        # rclpy would swallow the exception without a word.
        try:
            step()
        except Exception as error:
            self.fault = str(error) if isinstance(error, InputError) else traceback.format_exc()
            self.get_logger().error(self.fault)
            return TransitionCallbackReturn.FAILURE
        self.fault = None
        return TransitionCallbackReturn.SUCCESS

    def _adopt_if_prepared(self, settings: S) -> None:
        if self._prepared:
            self.adopt(settings)

    def _report(self) -> None:
        if self.state == "active":
            self.update_figures()
        healthy = self.fault is None and self.state == "active"
        status = DiagnosticStatus(
            level=DiagnosticStatus.OK if healthy else DiagnosticStatus.ERROR,
            name=self.get_fully_qualified_name(),
            message=self.fault or self.state,
            values=[KeyValue(key=key, value=value) for key, value in self.figures.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._health.publish(report)

    def _refuse_transitions_that_are_not_allowed(self) -> None:
        """Asked for by id, such a transition makes rclpy raise, which would end the process."""
        change_state = self._service_change_state.callback

        def checked(request: Any, response: Any) -> Any:
            allowed = [transition[0] for transition in self._state_machine.available_transitions]
            if request.transition.label or request.transition.id in allowed:
                return change_state(request, response)
            return response

        self._service_change_state.callback = checked
