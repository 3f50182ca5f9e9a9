"""The last word on what the base is sent: emergency stop, then teleoperation, then the planner."""

import math
from dataclasses import dataclass

from cali_nav.errors import InputError
from cali_nav.geometry.pose import STOP, Velocity
from cali_nav.planning.limits import ramp, within
from cali_nav.planning.settings import GuardSettings
from cali_nav.planning.status import State, Status
from cali_nav.robot import Limits


@dataclass(frozen=True)
class Moment:
    """The stack's clock, which a simulator may drive, and the wall clock."""

    time: float
    wall: float


_NEVER = Moment(-math.inf, -math.inf)


@dataclass(frozen=True)
class Verdict:
    command: Velocity | None
    """None leaves the base to others."""
    status: Status | None = None
    """None while the planner's command passes, and with it the planner's status."""


class Guard:
    def __init__(self, limits: Limits, settings: GuardSettings) -> None:
        self.settings, self._limits = settings, limits
        self.armed = False
        self._disarmed_because = "it has not been armed"
        self._stop_pressed = self._stop_latched = False
        self._planned, self._planned_at = STOP, _NEVER
        self._teleop, self._teleop_at = STOP, _NEVER
        self._sent, self._sent_at = STOP, _NEVER
        self._held_base_at = _NEVER

    def arm(self, now: Moment) -> None:
        if self._stop_pressed:
            raise InputError("The emergency stop is on. Send false on e_stop, then arm again.")
        if self._is_teleoperated(now):
            raise InputError("The robot is being teleoperated. Let go, then arm again.")
        if not self.armed:
            self._planned_at = _NEVER
        self.armed, self._stop_latched = True, False

    def disarm(self, reason: str) -> None:
        if self.armed:
            self.armed, self._disarmed_because = False, reason

    def set_emergency_stop(self, pressed: bool) -> None:
        self._stop_pressed = pressed
        if pressed:
            self._stop_latched = True
            self.disarm("there was an emergency stop")

    def teleoperate(self, command: Velocity, now: Moment) -> None:
        if self.armed:
            # The planner's motion ends now: it is not blended into the operator's.
            self._sent = STOP
        self._teleop, self._teleop_at = command, now
        self.disarm("the operator took over")

    def propose(self, command: Velocity, now: Moment) -> None:
        self._planned, self._planned_at = command, now

    def decide(self, now: Moment) -> Verdict:
        verdict = self._choose(now)
        self._sent, self._sent_at = verdict.command or STOP, now
        return verdict

    def _choose(self, now: Moment) -> Verdict:
        if not (self._stop_latched or self.armed or self._is_teleoperated(now)):
            # Zeros until the base would have stopped by itself, in case one of them is lost.
            timeout, since = self._limits.command_timeout, self._held_base_at
            letting_go = now.wall - since.wall <= timeout or 0 <= now.time - since.time <= timeout
            status = Status(State.DISARMED, self._disarmed_because)
            return Verdict(STOP if letting_go else None, status)
        self._held_base_at = now
        if self._stop_latched:
            remedy = "send false on e_stop, then arm" if self._stop_pressed else "arm to go on"
            return Verdict(STOP, Status(State.EMERGENCY_STOP, f"emergency stop: {remedy}"))
        if not self.armed:
            command = self._limited(self._teleop, now, self._limits.speed, self._limits.turn_rate)
            return Verdict(command, Status(State.TELEOPERATED, "the operator is driving"))
        if not 0 <= now.time - self._planned_at.time <= self.settings.plan_timeout:
            return Verdict(STOP, Status(State.STOPPED, "nothing is arriving on cmd_vel_planned"))
        if now.wall - self._planned_at.wall > self.settings.wall_timeout:
            return Verdict(
                STOP, Status(State.STOPPED, "/clock has stopped: the simulator is paused")
            )
        if not _is_finite(self._planned):
            return Verdict(STOP, Status(State.STOPPED, "cmd_vel_planned is not a number"))
        cruise = self._limits.cruise_speed, self._limits.cruise_turn_rate
        return Verdict(self._limited(self._planned, now, *cruise))

    def _is_teleoperated(self, now: Moment) -> bool:
        return now.wall - self._teleop_at.wall <= self.settings.teleop_timeout

    def _limited(self, command: Velocity, now: Moment, speed: float, turn_rate: float) -> Velocity:
        if command == STOP or not _is_finite(command):
            return STOP
        elapsed = min(max(now.time - self._sent_at.time, 0), 0.1)
        return ramp(self._sent, within(command, speed, turn_rate), self._limits, elapsed)


def _is_finite(command: Velocity) -> bool:
    return math.isfinite(command.speed) and math.isfinite(command.turn_rate)
