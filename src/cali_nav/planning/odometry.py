"""Where the robot was when a frame was taken, and whether that can be trusted."""

import math
from bisect import bisect
from collections import deque
from dataclasses import dataclass, replace
from operator import attrgetter

from cali_nav.geometry.pose import Pose, Velocity, wrap
from cali_nav.planning.settings import GUARD_TIMEOUT
from cali_nav.robot import Limits

BODY_FRAME = "base_link"
HISTORY = 3.0
CLOCK_JUMP = 1.0
CLOCK_DRIFT = 1e-3
"""The fastest that two clocks drift apart. A lag that grows faster is delay."""
PLAUSIBLE_DELAY = 0.25
SLOPE_LENGTH = 1.0
"""A tilt that lasts this far (m) is the slope of the ground, and not the body rocking on it."""


@dataclass(frozen=True, slots=True)
class Odometry:
    stamp: float
    pose: Pose
    velocity: Velocity
    roll: float = 0.0
    pitch: float = 0.0
    frame: str = "odom"
    body_frame: str = BODY_FRAME


class LostError(Exception):
    """Nothing that was remembered about the ground can be placed any more."""


def clock_offset_of(least_lag: float) -> float:
    """Our clock minus the robot's. A small lag is taken for delay, which is the safe guess."""
    return 0.0 if 0 <= least_lag < PLAUSIBLE_DELAY else least_lag


class OdometryLog:
    """`now` is always our own clock; stamps are in the robot's, which may be far off."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._samples: deque[Odometry] = deque()
        self._least_lag = math.inf
        self._slope, self._travelled = (0.0, 0.0), 0.0

    @property
    def latest(self) -> Odometry | None:
        return self._samples[-1] if self._samples else None

    @property
    def clock_offset(self) -> float:
        return clock_offset_of(self._least_lag)

    def add(self, sample: Odometry, now: float) -> None:
        last = self.latest
        if fault := self._fault(sample, last, now):
            raise LostError(fault)
        elapsed = sample.stamp - last.stamp if last else 0.0
        if last and elapsed <= 0:
            return
        self._least_lag = min(self._least_lag + CLOCK_DRIFT * elapsed, now - sample.stamp)
        step = last.pose.distance_to(sample.pose.position) if last else 0.0
        self._travelled += step
        # Until the robot first moves, a change of tilt is only its IMU settling.
        share = min(step / SLOPE_LENGTH, 1) if self._travelled > 0.02 else 1
        roll, pitch = self._slope
        self._slope = roll + share * (sample.roll - roll), pitch + share * (sample.pitch - pitch)
        rocking = sample.roll - self._slope[0], sample.pitch - self._slope[1]
        self._samples.append(replace(sample, roll=rocking[0], pitch=rocking[1]))
        while self._samples[0].stamp < sample.stamp - HISTORY:
            self._samples.popleft()

    def at(self, stamp: float) -> Odometry:
        """The state at `stamp`, with roll and pitch relative to the ground."""
        index = max(bisect(self._samples, stamp, key=attrgetter("stamp")) - 1, 0)
        before = self._samples[index]
        after = self._samples[min(index + 1, len(self._samples) - 1)]
        elapsed = stamp - before.stamp
        share = max(elapsed, 0) / (after.stamp - before.stamp) if after is not before else 0
        return Odometry(
            stamp,
            before.pose.moved(before.velocity, elapsed),
            before.velocity,
            before.roll + share * (after.roll - before.roll),
            before.pitch + share * (after.pitch - before.pitch),
            before.frame,
            before.body_frame,
        )

    def _fault(self, sample: Odometry, last: Odometry | None, now: float) -> str | None:
        pose, velocity = sample.pose, sample.velocity
        values = pose.x, pose.y, pose.yaw, velocity.speed, velocity.turn_rate, sample.roll
        if not all(map(math.isfinite, (*values, sample.pitch))):
            return "odom holds a value that is not a number"
        if last is None:
            return None
        elapsed = sample.stamp - last.stamp
        if elapsed < -0.05:
            return f"the clock of odom jumped back by {-elapsed:.1f} s"
        if now - sample.stamp < self._least_lag - CLOCK_JUMP:
            return "our clock jumped back, or the robot's jumped ahead"
        if sample.frame != last.frame:
            return f"the frame of odom changed from '{last.frame}' to '{sample.frame}'"
        # Across a gap the base soon stops, so a long gap is no excuse for a long way.
        limits, before = self._limits, last.velocity
        moving = min(elapsed, 2 * GUARD_TIMEOUT + limits.command_timeout)
        speed = max(limits.cruise_speed, abs(velocity.speed), abs(before.speed))
        turn_rate = max(limits.cruise_turn_rate, abs(velocity.turn_rate), abs(before.turn_rate))
        if (gap := last.pose.distance_to(pose.position)) > speed * moving + 0.15:
            return f"odom jumped by {gap:.1f} m"
        if (turn := abs(wrap(pose.yaw - last.pose.yaw))) > turn_rate * moving + 0.3:
            return f"odom jumped by {math.degrees(turn):.0f}°"
        return None
