"""Whether the robot could still stop on free ground if a command were the last to arrive."""

import math
from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.pose import Velocity
from cali_nav.planning.limits import ramp_time
from cali_nav.planning.settings import GUARD_TIMEOUT
from cali_nav.robot import Limits, Robot

SWEEP_POSES = 40
_MIDDLES = np.arange(SWEEP_POSES) + 0.5
_HERE = np.zeros((1, 3), np.float32)


def coasting_time(limits: Limits, frame_age: float) -> float:
    """At worst the camera fails, and the link drops just before the guard would have stopped us."""
    return frame_age + GUARD_TIMEOUT + limits.command_timeout


def safe_speed(free_distance: float, limits: Limits, coast: float) -> float:
    """Fastest speed (m/s) from which the robot stops within `free_distance` (m)."""
    return limits.braking * (math.sqrt(coast**2 + 2 * free_distance / limits.braking) - coast)


def stopping_sweep(measured: Velocity, command: Velocity, limits: Limits, coast: float) -> Floats:
    """The poses (N, 3) of a base that speeds up to `command`, holds it, and brakes."""
    ramp = ramp_time(measured, command, limits)
    held = max(coast, ramp)
    knots = [0, ramp, held, held + ramp_time(command, Velocity(), limits)]
    step = knots[-1] / SWEEP_POSES
    middles = step * _MIDDLES
    runs = step * np.interp(middles, knots, [measured.speed, command.speed, command.speed, 0])
    rates = [measured.turn_rate, command.turn_rate, command.turn_rate, 0]
    turns = step * np.interp(middles, knots, rates)
    yaws = turns.cumsum()
    headings = yaws - turns / 2
    poses = [(runs * np.cos(headings)).cumsum(), (runs * np.sin(headings)).cumsum(), yaws]
    return np.array(poses, np.float32).T


def too_close(footprint: Footprint, points: Floats, poses: Floats, margin: float) -> Mask:
    """Whether the body at each pose comes too close to each point, as (poses, points).

    A point that is within the margin already may be passed or left, but not approached.
    Otherwise one late sighting beside a wheel would hold the robot for ever.
    """
    present = footprint.clearance(points, _HERE)[0]
    sliding_past = np.where(present > margin / 2, present - 2e-3, present - 1e-5)
    return footprint.clearance(points, poses) < np.minimum(margin, sliding_past)


@dataclass(frozen=True)
class Veto:
    robot: Robot
    frontier: Floats
    """Where free ground ends, in the body's frame."""
    measured: Velocity
    coast: float
    margin: float
    facing_a_wall: bool = False
    """No ground is in view, so there is no telling how near the wall is."""

    def allows(self, command: Velocity) -> bool:
        if self.facing_a_wall and command.speed > 0:
            return False
        return self._is_clear(stopping_sweep(self.measured, command, self.robot.limits, self.coast))

    def has_room_to_turn(self, angle: float) -> bool:
        return self._is_clear(np.linspace((0, 0, 0), (0, 0, angle), SWEEP_POSES, dtype=np.float32))

    def _is_clear(self, sweep: Floats) -> bool:
        # Only what lies in the box round the sweep can be touched, and mostly nothing does.
        room = self.robot.footprint.turning_radius + self.margin
        xs, ys = sweep[:, 0].tolist(), sweep[:, 1].tolist()
        x, y = self.frontier[:, 0], self.frontier[:, 1]
        beside = (y > min(ys) - room) & (y < max(ys) + room)
        near = self.frontier[beside & (x > min(xs) - room) & (x < max(xs) + room)]
        return not (len(near) and too_close(self.robot.footprint, near, sweep, self.margin).any())

    def fastest(self, command: Velocity) -> Velocity | None:
        """`command`, or a slower one on the same arc, that is allowed."""
        return next(filter(self.allows, map(command.scaled, (1, 0.7, 0.45, 0.25))), None)
