"""Reads a cost image along rays on the ground, as a lidar would see it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.pose import Pose
from cali_nav.perception.cost_image import BLOCKED, Costs
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.settings import PlannerSettings

RANGE_STEP = 0.02
BEARING_STEP = math.radians(0.4)
SIGHT_IN_CAMERA_HEIGHTS = 13
"""Farther out, a degree of tilt moves the ground by more than a quarter of its distance."""
UNSURE, NEAR_AN_EDGE, _OUT_OF_VIEW = -1.0, -2.0, -3.0


@dataclass(frozen=True)
class GroundScan:
    origin: Pose
    """The ground under the lens, in the odometry frame."""
    bearings: Floats
    ground: Floats
    """Terrain cost by (bearing, range) where the ground is free. Elsewhere it is UNSURE where the
    model was, NEAR_AN_EDGE round a hit, and NaN where nothing could be seen."""
    hits: Floats
    """Range of the obstacle's lower edge on each bearing; infinite for none."""
    blocked_at_foot: Mask
    """Bearings that show no ground before an obstacle: it is nearer than its hit says."""
    tall: Mask
    """Bearings whose obstacle hides all the ground behind it."""

    @property
    def sight(self) -> float:
        return RANGE_STEP * self.ground.shape[1]

    @property
    def shows_nothing(self) -> bool:
        return not (np.isfinite(self.hits).any() or (self.ground >= 0).any())

    @property
    def faces_a_wall(self) -> bool:
        return bool(self.blocked_at_foot.any() and not (self.ground >= 0).any())

    def points(self, rays: Mask, ranges: Floats) -> Floats:
        """Positions in the odometry frame, for `ranges` of shape (rays,) or (rays, N)."""
        headings = self.bearings[rays].reshape(-1, *[1] * (ranges.ndim - 1)) + self.origin.yaw
        offsets = np.stack([ranges * np.cos(headings), ranges * np.sin(headings)], axis=-1)
        return offsets + self.origin.position


class GroundScanner:
    def __init__(self, camera: Camera, settings: PlannerSettings) -> None:
        self.camera, self._settings = camera, settings
        mount = camera.mount
        sight = min(settings.sight, SIGHT_IN_CAMERA_HEIGHTS * mount.height)
        steps = int(camera.half_view / BEARING_STEP)
        self._bearings = BEARING_STEP * np.arange(-steps, steps + 1, dtype=np.float32)
        self._ranges = np.arange(0, sight, RANGE_STEP, dtype=np.float32)
        self._ahead = np.cos(self._bearings)[:, None] * self._ranges + np.float32(mount.ahead)
        self._left = np.sin(self._bearings)[:, None] * self._ranges

    def scan(self, costs: Costs, at_capture: Odometry) -> GroundScan:
        columns, rows = self.camera.to_pixels(
            self._ahead, self._left, at_capture.roll, at_capture.pitch
        )
        terrain, hidden = costs.terrain, self.camera.hidden
        if hidden is not None:
            terrain = np.where(hidden, np.float32(_OUT_OF_VIEW), terrain)
        ground = cv2.remap(terrain, columns, rows, cv2.INTER_NEAREST, borderValue=_OUT_OF_VIEW)
        blocked, seen = ground >= BLOCKED, ground >= 0
        first_blocked, any_blocked = blocked.argmax(axis=1), blocked.any(axis=1)
        edges = np.where(any_blocked, self._ranges[first_blocked] - RANGE_STEP / 2, np.inf)
        at_foot = any_blocked & (first_blocked <= seen.argmax(axis=1))
        tall = any_blocked & (blocked.sum(axis=1) + first_blocked >= len(self._ranges) - 2)
        # A ray that grazes a trunk meets its outline far behind it. Its neighbours know better.
        hits = _least_nearby(edges.astype(np.float32))
        nearest = np.minimum(hits, self._ranges[-1])
        doubt = self._settings.tilt_error * nearest**2 / self.camera.mount.height
        unsure, beyond = np.isnan(ground), self._ranges >= (nearest - doubt)[:, None]
        ground[unsure] = UNSURE
        ground[beyond | (ground == _OUT_OF_VIEW)] = np.nan
        ground[seen & (np.abs(self._ranges - hits[:, None]) < 3 * doubt[:, None]) & beyond] = (
            NEAR_AN_EDGE
        )
        origin = at_capture.pose.moved_by(self.camera.mount.ahead)
        return GroundScan(
            origin, self._bearings, ground, hits, _least_nearby(1.0 - at_foot) == 0, tall
        )


def _least_nearby(values: Floats) -> Floats:
    padded = np.concatenate([values[:1], values, values[-1:]])
    return np.minimum(np.minimum(padded[:-2], padded[2:]), values)
