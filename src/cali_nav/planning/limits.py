"""Speed and acceleration limits that keep an arc's curvature."""

from cali_nav.geometry.pose import Velocity
from cali_nav.robot import Limits


def within(command: Velocity, speed: float, turn_rate: float) -> Velocity:
    return command.scaled(
        1 / max(1, abs(command.speed) / speed, abs(command.turn_rate) / turn_rate)
    )


def ramp_time(start: Velocity, end: Velocity, limits: Limits) -> float:
    """Seconds needed to go from one velocity to the other."""
    slowing = start.speed * end.speed >= 0 and abs(end.speed) < abs(start.speed)
    return max(
        abs(end.speed - start.speed) / (limits.braking if slowing else limits.acceleration),
        abs(end.turn_rate - start.turn_rate) / limits.turn_acceleration,
    )


def ramp(start: Velocity, end: Velocity, limits: Limits, elapsed: float) -> Velocity:
    """The velocity `elapsed` seconds on. Speed and turn rate arrive together."""
    needed = ramp_time(start, end, limits)
    if needed <= elapsed:
        return end
    share = elapsed / needed
    return Velocity(
        start.speed + share * (end.speed - start.speed),
        start.turn_rate + share * (end.turn_rate - start.turn_rate),
    )
