"""A skid-steer base and its odometry."""

import math

import numpy as np

from cali_nav.geometry.pose import STOP, Pose, Velocity
from cali_nav.planning.limits import ramp
from cali_nav.planning.odometry import Odometry
from cali_nav.robot import Limits
from cali_nav.sim.kinematic.disturbances import Disturbances

WHEEL_SCALE_ERROR = 0.01
GYRO_BIAS = 1e-4
GYRO_SCALE_ERROR = 0.005
TURN_LOSS = 0.1
SLIP = 0.03
WOBBLE = math.radians(1.0)
UNREPORTED_WOBBLE = 0.3
"""The share of the body's rocking that its odometry misses."""


class _Wander:
    """Values of spread 1 that forget their past over `memory` metres."""

    def __init__(self, rng: np.random.Generator, count: int, memory: float) -> None:
        self._rng, self._memory, self._values = rng, memory, np.zeros(count)

    def advance(self, distance: float) -> list[float]:
        kept = math.exp(-distance / self._memory)
        fresh = self._rng.standard_normal(len(self._values))
        self._values = kept * self._values + math.sqrt(1 - kept * kept) * fresh
        return self._values.tolist()


class Base:
    def __init__(
        self, start: Pose, limits: Limits, disturbances: Disturbances, rng: np.random.Generator
    ) -> None:
        self._limits, self._disturbances = limits, disturbances
        self.pose, self.roll, self.pitch = start, 0.0, 0.0
        self.odometry = Odometry(0.0, Pose(), STOP)
        self._wheels = self.command = STOP
        self._commanded_at = 0.0
        spreads = disturbances.drift * np.array([WHEEL_SCALE_ERROR, GYRO_SCALE_ERROR, GYRO_BIAS])
        self._wheel_error, self._gyro_error, self._gyro_bias = rng.normal(0, spreads).tolist()
        self._ground, self._bumps = _Wander(rng, 3, memory=0.5), _Wander(rng, 4, memory=0.15)

    def receive(self, velocity: Velocity, time: float) -> None:
        self.command, self._commanded_at = velocity, time

    def advance(self, time: float) -> None:
        elapsed, slip = time - self.odometry.stamp, self._disturbances.slip
        expired = time - self._commanded_at > self._limits.command_timeout
        self._wheels = ramp(self._wheels, STOP if expired else self.command, self._limits, elapsed)
        speed, turn_rate = self._wheels.speed, self._wheels.turn_rate
        distance = (abs(speed) + 0.1 * abs(turn_rate)) * elapsed
        along, about, aside = (slip * SLIP * value for value in self._ground.advance(distance))
        true = Velocity(speed * (1 - abs(along)), turn_rate * (1 - slip * TURN_LOSS + about))
        rolled = self.pose.moved(true, elapsed)
        x, y = rolled.to_world(np.array([0, aside * distance])).tolist()
        self.pose = Pose(x, y, rolled.yaw)

        wobble = self._disturbances.wobble * WOBBLE
        self.roll, self.pitch, *missed = (wobble * value for value in self._bumps.advance(distance))
        measured = Velocity(
            speed * (1 + self._wheel_error),
            true.turn_rate * (1 + self._gyro_error) + self._gyro_bias,
        )
        self.odometry = Odometry(
            time,
            self.odometry.pose.moved(measured, elapsed),
            measured,
            self.roll + UNREPORTED_WOBBLE * missed[0],
            self.pitch + UNREPORTED_WOBBLE * missed[1],
        )
