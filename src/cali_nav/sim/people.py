"""People who cross the robot's way."""

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.pose import Pose
from cali_nav.sim.scene import Scene

RADIUS, HEIGHT = 0.2, 1.7
WALKING_SPEED = 1.0
SETS_OFF_WITHIN = 2.0
"""A person starts when the robot is this near (m) to the middle of their walk."""


class Crowd:
    """Each person walks once, lingers half way, and does not walk into a robot."""

    def __init__(self, scene: Scene, footprint: Footprint) -> None:
        walks = np.array(scene.people).reshape(-1, 5)
        self._footprint = footprint
        self._starts, self._ends, self._pauses = walks[:, :2], walks[:, 2:4], walks[:, 4]
        self._walked = np.zeros(len(walks))
        """Seconds since each set off, not counting those spent waiting for the robot to pass."""
        self.positions: Floats = self._starts.copy()

    def advance(self, robot: Pose, elapsed: float) -> None:
        if not len(self.positions):
            return
        spans = self._ends - self._starts
        near = np.hypot(*(self._starts + spans / 2 - robot.position).T) < SETS_OFF_WITHIN
        walked = self._walked + elapsed * (near | (self._walked > 0))
        duration = np.maximum(np.hypot(*spans.T) / WALKING_SPEED, 1e-6)
        walking = walked - (walked - duration / 2).clip(0, self._pauses)
        positions = self._starts + spans * np.minimum(walking / duration, 1)[:, None]
        before, after = self.gaps(robot), self._gaps_at(positions, robot)
        steps = (after > 0.15) | (after >= before)
        self._walked[steps], self.positions[steps] = walked[steps], positions[steps]

    def gaps(self, robot: Pose) -> Floats:
        return self._gaps_at(self.positions, robot)

    def _gaps_at(self, positions: Floats, robot: Pose) -> Floats:
        at = np.array([[robot.x, robot.y, robot.yaw]])
        return self._footprint.clearance(positions, at)[0] - RADIUS
