"""The command_guard node."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from std_msgs.msg import Bool, Header, String
from std_srvs.srv import SetBool

from cali_nav.geometry.pose import STOP, Velocity
from cali_nav.nodes import messages, topics
from cali_nav.nodes.health import healths_in
from cali_nav.nodes.stack_node import StackNode
from cali_nav.planning.guard import Guard, Moment, Verdict
from cali_nav.planning.odometry_messages import from_twist
from cali_nav.planning.settings import GuardSettings
from cali_nav.planning.status import State, Status

PERIOD = 0.025
"""Timeouts are noticed this late at most (s). A new command does not wait for it."""
REPEAT_PERIOD = 0.05
STATUS_PERIOD = 0.5
UPSTREAM = ("segmenter", "cost_image_builder", "local_planner")


class CommandGuard(StackNode[GuardSettings]):
    """The only node that commands the base."""

    arms_itself = False
    """Arms once, when the planner first reports: it would not trust an earlier arming.
    Anything that the operator does before then cancels this."""

    def prepare(self) -> None:
        self._guard = Guard(self.robot.limits, self.settings)

    def adopt(self, settings: GuardSettings) -> None:
        self._guard.settings = settings

    def connect(self) -> None:
        stamped = self.robot.stamped_commands
        self._command = self.publisher(topics.STAMPED_COMMAND if stamped else topics.COMMAND)
        self._armed, self._status = self.publisher(topics.ARMED), self.publisher(topics.STATUS)
        self._armed.publish(Bool(data=False))
        self._told_armed = False
        self._sent: Velocity | None = None
        self._told: Status | None = None
        self._planner_status = Status(State.STOPPED, "the planner has not reported yet")
        self._sent_at = self._told_at = self._planner_status_at = -math.inf
        self._upstream_faults: dict[str, str] = {}
        self.subscribe(topics.E_STOP, self._on_emergency_stop)
        self.subscribe(topics.TELEOP, self._on_teleop)
        self.subscribe(topics.DISARM, self._on_disarm)
        self.subscribe(topics.PLANNED, self._on_planned)
        self.subscribe(topics.PLANNER_STATUS, self._on_planner_status)
        self.subscribe(topics.DIAGNOSTICS, self._on_diagnostics)
        self.serve(SetBool, topics.ARM, self._arm)
        self.every(PERIOD, self._decide)

    def disconnect(self) -> None:
        self._guard.disarm("the guard was deactivated")
        self._armed.publish(Bool(data=False))
        if self._sent is not None:
            self._send(STOP)
            self._command.wait_for_all_acked(Duration(seconds=1))

    def _moment(self) -> Moment:
        return Moment(self.now(), time.monotonic())

    def _arm(self, request: SetBool.Request) -> str:
        self.arms_itself = False
        if request.data:
            self._guard.arm(self._moment())
        else:
            self._guard.disarm("the operator disarmed it")
        self._decide()
        return "Armed." if request.data else "Disarmed."

    def _on_emergency_stop(self, pressed: Bool) -> None:
        self.arms_itself &= not pressed.data
        self._guard.set_emergency_stop(pressed.data)
        self._decide()

    def _on_teleop(self, command: Twist) -> None:
        self.arms_itself = False
        self._guard.teleoperate(from_twist(command), self._moment())
        self._decide(at_once=True)

    def _on_disarm(self, reason: String) -> None:
        self._guard.disarm(reason.data)
        self._decide()

    def _on_planned(self, command: TwistStamped) -> None:
        self._guard.propose(from_twist(command.twist), self._moment())
        self._decide(at_once=True)

    def _on_planner_status(self, message: DiagnosticStatus) -> None:
        self._planner_status, self._planner_status_at = (
            messages.from_status(message),
            time.monotonic(),
        )
        if self.arms_itself:
            self.arms_itself = False
            self._guard.arm(self._moment())

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for node, health in healths_in(report, self.get_namespace()):
            if node in UPSTREAM:
                self._upstream_faults[node] = "" if health.ok else f"{node}: {health.message}"

    def _decide(self, at_once: bool = False) -> None:
        now = self._moment()
        verdict = self._guard.decide(now)
        due = at_once or verdict.command != self._sent or now.wall - self._sent_at > REPEAT_PERIOD
        if verdict.command and due:
            self._send(verdict.command)
        self._sent = verdict.command
        if self._guard.armed != self._told_armed:
            self._told_armed = self._guard.armed
            self._armed.publish(Bool(data=self._guard.armed))
        status = self._explain(verdict, now)
        if status != self._told or now.wall - self._told_at > STATUS_PERIOD:
            if not self._told or status.state != self._told.state:
                self.get_logger().info(f"{status.state}: {status.reason}")
            self._told, self._told_at = status, now.wall
            self._status.publish(messages.to_status(status))

    def _explain(self, verdict: Verdict, now: Moment) -> Status:
        """Of a stop for want of commands, the cause farthest upstream."""
        status = verdict.status or self._planner_status
        if status.state != State.STOPPED:
            return status
        if fault := next(filter(None, map(self._upstream_faults.get, UPSTREAM)), None):
            return Status(State.STOPPED, fault)
        planner_lives = now.wall - self._planner_status_at < STATUS_PERIOD
        knows_why = planner_lives and self._planner_status.state == State.STOPPED
        return self._planner_status if knows_why else status

    def _send(self, command: Velocity) -> None:
        message = messages.to_twist(command)
        if self.robot.stamped_commands:
            header = Header(stamp=self.get_clock().now().to_msg(), frame_id="base_link")
            message = TwistStamped(header=header, twist=message)
        self._command.publish(message)
        self._sent_at = time.monotonic()
