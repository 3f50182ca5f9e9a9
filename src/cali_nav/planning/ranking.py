"""The costs by which primitives are ranked: Chen et al., equations 21, 25 and 27."""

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

    def collision_costs(self, poses: Floats, body: Pose, outside: float | None = None) -> Floats:
        """The cost image under poses (arcs, N, 3) that are relative to `body` (25).

        A pose outside the picture takes the nearest pixel, so that steering out of view earns
        nothing, unless `outside` gives it a cost.
        """
        seen = self.at_capture.pose.to_local(body.to_world(poses[..., :2])).astype(np.float32)
        pixels = self.camera.to_pixels(
            seen[..., 0], seen[..., 1], self.at_capture.roll, self.at_capture.pitch
        )
        columns, rows = (axis.clip(-2, 30000) for axis in pixels)
        border = cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT
        costs = cv2.remap(
            self.costs,
            columns,
            rows,
            cv2.INTER_NEAREST,
            borderMode=border,
            borderValue=outside or 0,
        )
        return np.where(np.isnan(costs), UNKNOWN_COST, costs)


def target_costs(poses: Floats, targets: Floats, heading_weight: float) -> Floats:
    """Distance between poses and targets, in position and heading together (27)."""
    x, y, yaw = np.moveaxis(poses - targets, -1, 0)
    turn = (yaw + np.pi) % (2 * np.pi) - np.pi
    return np.sqrt(x * x + y * y + heading_weight * turn * turn)
