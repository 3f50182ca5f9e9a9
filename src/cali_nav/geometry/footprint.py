"""The robot's outline."""

import math

import numpy as np

from cali_nav.declarations import Declared, number
from cali_nav.geometry.arrays import Floats


class Footprint(Declared):
    """A rectangle centred on the point about which the robot turns."""

    length: float = number(..., 0.05, 3, "m", "Length of the body.")
    width: float = number(..., 0.05, 3, "m", "Width of the body, wheels included.")

    @property
    def turning_radius(self) -> float:
        return math.hypot(self.length, self.width) / 2

    @property
    def corners(self) -> Floats:
        return np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (self.length / 2, self.width / 2)

    def clearance(self, points: Floats, poses: Floats) -> Floats:
        """Distance (m) from the body at each pose (P, 3) to each point (N, 2), as (P, N).

        It is negative inside the body.
        """
        cos, sin = np.cos(poses[:, 2:]), np.sin(poses[:, 2:])
        east, north = points[:, 0] - poses[:, :1], points[:, 1] - poses[:, 1:2]
        ahead = np.abs(east * cos + north * sin) - self.length / 2
        aside = np.abs(north * cos - east * sin) - self.width / 2
        outside = np.sqrt(np.maximum(ahead, 0) ** 2 + np.maximum(aside, 0) ** 2)
        return outside + np.minimum(np.maximum(ahead, aside), 0)
