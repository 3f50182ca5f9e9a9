"""Poses and velocities on the ground."""

import math
from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats


def wrap(angle: float) -> float:
    """The same angle, between -π and π."""
    return math.remainder(angle, math.tau)


@dataclass(frozen=True, slots=True)
class Velocity:
    speed: float = 0.0
    turn_rate: float = 0.0

    def scaled(self, factor: float) -> "Velocity":
        """Another speed along the same arc."""
        return Velocity(self.speed * factor, self.turn_rate * factor)


STOP = Velocity()


@dataclass(frozen=True, slots=True)
class Pose:
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def position(self) -> Floats:
        return np.array([self.x, self.y])

    def to_world(self, points: Floats) -> Floats:
        """Points (..., 2) given relative to this pose, in the frame that the pose is in."""
        return points @ self.rotation().T + self.position

    def to_local(self, points: Floats) -> Floats:
        return (points - self.position) @ self.rotation()

    @property
    def matrix(self) -> Floats:
        """`to_world`, for homogeneous points."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin, self.x], [sin, cos, self.y], [0, 0, 1]])

    def relative_to(self, other: "Pose") -> "Pose":
        cos, sin = math.cos(other.yaw), math.sin(other.yaw)
        east, north = self.x - other.x, self.y - other.y
        return Pose(east * cos + north * sin, north * cos - east * sin, wrap(self.yaw - other.yaw))

    def distance_to(self, point: Floats) -> float:
        return math.hypot(point[0] - self.x, point[1] - self.y)

    def bearing_of(self, point: Floats) -> float:
        """How far to the left of straight ahead `point` lies."""
        return wrap(math.atan2(point[1] - self.y, point[0] - self.x) - self.yaw)

    def moved_by(self, distance: float) -> "Pose":
        """The pose `distance` straight ahead."""
        return self.moved(Velocity(distance), 1)

    def moved(self, velocity: Velocity, duration: float) -> "Pose":
        half_turn = velocity.turn_rate * duration / 2
        chord = velocity.speed * duration * (math.sin(half_turn) / half_turn if half_turn else 1)
        heading = self.yaw + half_turn
        return Pose(
            self.x + chord * math.cos(heading),
            self.y + chord * math.sin(heading),
            wrap(heading + half_turn),
        )

    def rotation(self) -> Floats:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin], [sin, cos]])


def quaternion(roll: float, pitch: float, yaw: float) -> tuple[float, float, float, float]:
    """x, y, z, w."""
    cr, cp, cy = (math.cos(angle / 2) for angle in (roll, pitch, yaw))
    sr, sp, sy = (math.sin(angle / 2) for angle in (roll, pitch, yaw))
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def roll_pitch_yaw(x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    return (
        math.atan2(2 * (w * x + y * z), w * w - x * x - y * y + z * z),
        math.asin(min(max(2 * (w * y - z * x), -1), 1)),
        math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z),
    )
