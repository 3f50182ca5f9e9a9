"""Odometry as a small robot makes it: distance from its wheels, and attitude from its IMU."""

import math

from cali_nav.geometry.pose import Pose, Velocity, wrap
from cali_nav.planning.odometry import Odometry

Vector = tuple[float, float, float]
GRAVITY = 9.8
LEVELLING_TIME = 20.0
"""How slowly (s) gravity corrects the gyro. Any faster, and braking would pass for pitch."""


class DeadReckoning:
    def __init__(self) -> None:
        self._roll = self._pitch = self._yaw = self._turn_rate = self._levelled = 0.0
        self._position = Pose()
        self._imu_stamp: float | None = None
        self._wheels: Pose | None = None

    def add_imu(self, stamp: float, rates: Vector, acceleration: Vector) -> None:
        elapsed = stamp - (self._imu_stamp or stamp)
        self._imu_stamp = stamp
        (p, q, r), (x, y, z) = rates, acceleration
        cos, sin = math.cos(self._roll), math.sin(self._roll)
        self._turn_rate = (q * sin + r * cos) / math.cos(self._pitch)
        self._yaw = wrap(self._yaw + self._turn_rate * elapsed)
        self._roll += (p + self._turn_rate * math.sin(self._pitch)) * elapsed
        self._pitch += (q * cos - r * sin) * elapsed
        if abs(math.hypot(x, y, z) - GRAVITY) > 0.5:
            return  # A bump: this reading is not gravity.
        # At first it is the mean of all readings, which finds the slope that the robot starts on.
        self._levelled += elapsed
        share = elapsed / min(max(self._levelled, 1e-6), LEVELLING_TIME)
        self._roll += share * (math.atan2(y, z) - self._roll)
        self._pitch += share * (math.atan2(-x, math.hypot(y, z)) - self._pitch)

    def add_wheels(self, stamp: float, wheels: Pose, speed: float) -> Odometry:
        """Of the wheels' own pose only the distance is used: skidding spoils their heading."""
        rolled = (self._wheels or wheels).to_local(wheels.position)[0] * math.cos(self._pitch)
        heading = self._position.yaw + wrap(self._yaw - self._position.yaw) / 2
        moved = Pose(self._position.x, self._position.y, heading).moved_by(float(rolled))
        self._wheels, self._position = wheels, Pose(moved.x, moved.y, self._yaw)
        return Odometry(
            stamp, self._position, Velocity(speed, self._turn_rate), self._roll, self._pitch
        )
