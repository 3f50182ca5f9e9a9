"""Velocity for a robot that reports only its pose."""

from collections import deque
from dataclasses import replace

from cali_nav.geometry.pose import STOP, Velocity, wrap
from cali_nav.planning.odometry import Odometry
from cali_nav.robot import Limits

SPAN = 0.08
"""Poses are compared across at least this long (s): their stamps jitter by milliseconds."""


class Speedometer:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._recent: deque[Odometry] = deque(maxlen=100)

    def with_velocity(self, sample: Odometry) -> Odometry:
        if self._recent and sample.stamp < self._recent[-1].stamp:
            self._recent.clear()
        self._recent.append(sample)
        while len(self._recent) > 1 and self._recent[1].stamp <= sample.stamp - SPAN:
            self._recent.popleft()
        before = self._recent[0]
        if (elapsed := sample.stamp - before.stamp) < SPAN / 2:
            return replace(sample, velocity=STOP)
        ahead, _ = before.pose.to_local(sample.pose.position).tolist()
        turn = wrap(sample.pose.yaw - before.pose.yaw)
        # Held to what the robot can do, or a jump in the pose would excuse itself as speed.
        speed, turn_rate = (
            max(-most, min(change / elapsed, most))
            for change, most in ((ahead, self._limits.speed), (turn, self._limits.turn_rate))
        )
        return replace(sample, velocity=Velocity(speed, turn_rate))
