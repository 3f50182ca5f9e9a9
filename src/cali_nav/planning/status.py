"""What the stack is doing, and why."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import STOP, Velocity


class State(StrEnum):
    IDLE = "idle"
    DRIVING = "driving"
    TURNING = "turning"
    WAITING = "waiting"
    RECOVERING = "recovering"
    REACHED = "reached"
    BLOCKED = "blocked"
    STUCK = "stuck"
    STOPPED = "stopped"
    DISARMED = "disarmed"
    TELEOPERATED = "teleoperated"
    EMERGENCY_STOP = "emergency_stop"


@dataclass(frozen=True)
class Status:
    state: State
    reason: str


@dataclass(frozen=True)
class Plan:
    status: Status
    command: Velocity = STOP
    arc: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """Poses along the chosen primitive, in the body's frame."""


def stand(state: State, reason: str) -> Plan:
    return Plan(Status(state, reason))
