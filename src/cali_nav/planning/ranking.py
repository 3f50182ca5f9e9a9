"""The costs by which primitives are ranked: Chen et al., equations 21, 25 and 27."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.pose import Pose
from cali_nav.planning.odometry import Odometry

UNKNOWN_COST = 0.5


@dataclass(frozen=True)
class View:
    """A cost image, and where it was taken from."""

    costs: Floats
    camera: Camera
    at_capture: Odometry

    def pixels_of(self, points: Floats, body: Pose) -> tuple[Floats, Floats]:
        """Of homogeneous points that are relative to `body`, which may have moved since."""
        then = self.at_capture
        return self.camera.project(points, then.roll, then.pitch, body.relative_to(then.pose))

    def collision_costs(self, points: Floats, body: Pose, outside: float | None = None) -> Floats:
        """The cost image under homogeneous points (3, arcs, N) that are relative to `body` (25).

        A point outside the picture takes the nearest pixel, so that steering out of view earns
        nothing, unless `outside` gives it a cost.
        """
        pixels = self.pixels_of(points, body)
        columns, rows = (np.minimum(np.maximum(axis, -2), 30000) for axis in pixels)
        border = cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT
        costs = cv2.remap(
            self.costs,
            columns,
            rows,
            cv2.INTER_NEAREST,
            borderMode=border,
            borderValue=outside or 0,
        )
        return cv2.patchNaNs(costs, UNKNOWN_COST)


def target_costs(poses: Floats, targets: Floats, heading_weight: float) -> tuple[Floats, Floats]:
    """Distance between poses and targets: with their headings (27), and by position alone."""
    x, y, yaw = (poses[..., part] - targets[..., part] for part in range(3))
    turn, apart = yaw - math.tau * np.rint(yaw / math.tau), x * x + y * y
    return np.sqrt(apart + heading_weight * turn * turn), np.sqrt(apart)
