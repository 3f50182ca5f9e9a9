"""Reads a cost image along rays on the ground, as a lidar would see it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.geometry.camera import Camera, homogeneous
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
    directions: Floats
    """Each bearing as a unit vector in the odometry frame."""
    ground: Floats
    """Terrain cost by (bearing, range) where the ground is free. Elsewhere it is UNSURE where the
    model was, NEAR_AN_EDGE round a hit, and NaN where nothing could be seen."""
    hits: Floats
    """Range of the obstacle's lower edge on each bearing; infinite for none."""
    blocked_at_foot: Mask
    """Bearings that show no ground before an obstacle: it is nearer than its hit says."""
    tall: Mask
    """Bearings whose obstacle hides all the ground behind it."""
    trusted_sight: float
    """The farthest (m) that any ground counts as free."""

    @property
    def sight(self) -> float:
        return RANGE_STEP * self.ground.shape[1]

    @property
    def shows_nothing(self) -> bool:
        return not (np.count_nonzero(self.hits < np.inf) or self._shows_ground)

    @property
    def faces_a_wall(self) -> bool:
        return bool(np.count_nonzero(self.blocked_at_foot)) and not self._shows_ground

    @property
    def _shows_ground(self) -> bool:
        return bool(np.count_nonzero(self.ground >= 0))

    def points(self, rays: Mask, ranges: Floats) -> Floats:
        """Positions in the odometry frame, for `ranges` of shape (rays,) or (rays, N)."""
        directions = self.directions[rays] if ranges.ndim == 1 else self.directions[rays, None]
        return ranges[..., None] * directions + self.origin.position

    def outline(self) -> tuple[list[float], list[float]]:
        """The xs and ys of a polygon that holds the whole scan."""
        origin, step = self.origin, float(self.bearings[-1]) / 2
        reach, yaws = self.sight / math.cos(step / 2), [origin.yaw + i * step for i in range(-2, 3)]
        xs = [origin.x, *(origin.x + reach * math.cos(yaw) for yaw in yaws)]
        return xs, [origin.y, *(origin.y + reach * math.sin(yaw) for yaw in yaws)]


class GroundScanner:
    def __init__(self, camera: Camera, settings: PlannerSettings) -> None:
        self.camera, self._settings = camera, settings
        mount = camera.mount
        sight = min(settings.sight, SIGHT_IN_CAMERA_HEIGHTS * mount.height)
        steps = int(camera.half_view / BEARING_STEP)
        self._bearings = BEARING_STEP * np.arange(-steps, steps + 1, dtype=np.float32)
        self._ranges = np.arange(0, sight, RANGE_STEP, dtype=np.float32)
        self._trusted_sight = max(float(self._ranges[-1] - self._doubt_at(self._ranges[-1])), 0.0)
        self._directions = np.column_stack([np.cos(self._bearings), np.sin(self._bearings)])
        ahead, left = self._directions.T[..., None] * self._ranges
        self._points = homogeneous(ahead + np.float32(mount.ahead), left)

    def scan(self, costs: Costs, at_capture: Odometry) -> GroundScan:
        columns, rows = self.camera.project(self._points, at_capture.roll, at_capture.pitch)
        terrain, hidden = costs.terrain, self.camera.hidden
        if hidden is not None:
            terrain = np.where(hidden, np.float32(_OUT_OF_VIEW), terrain)
        ground = cv2.remap(terrain, columns, rows, cv2.INTER_NEAREST, borderValue=_OUT_OF_VIEW)
        blocked, seen = ground >= BLOCKED, ground >= 0
        first = blocked.argmax(axis=1)
        counts = cv2.reduce(blocked.view(np.uint8), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0]
        any_blocked = counts > 0
        edges = np.where(any_blocked, self._ranges[first] - RANGE_STEP / 2, np.inf)
        at_foot = any_blocked & (first <= seen.argmax(axis=1))
        tall = any_blocked & (counts + first >= len(self._ranges) - 2)
        # A ray that grazes a trunk meets its outline far behind it. Its neighbours know better.
        hits = _with_neighbours(np.minimum, edges)
        self._mark_what_is_not_ground(ground, seen, hits[:, None])
        origin = at_capture.pose.moved_by(self.camera.mount.ahead)
        directions = self._directions @ origin.rotation().T
        at_foot = _with_neighbours(np.maximum, at_foot)
        return GroundScan(
            origin, self._bearings, directions, ground, hits, at_foot, tall, self._trusted_sight
        )

    def _doubt_at(self, ranges: Floats) -> Floats:
        """How far (m) an error in the camera's tilt moves the ground there."""
        return self._settings.tilt_error / self.camera.mount.height * ranges**2

    def _mark_what_is_not_ground(self, ground: Floats, seen: Mask, hits: Floats) -> None:
        nearest = np.minimum(hits, self._ranges[-1])
        doubt = self._doubt_at(nearest)
        beyond = self._ranges >= nearest - doubt
        cv2.patchNaNs(ground, UNSURE)
        ground[beyond | (ground == _OUT_OF_VIEW)] = np.nan
        edge_ends = np.where(hits < np.inf, hits + 3 * doubt, 0)
        ground[seen & beyond & (self._ranges < edge_ends)] = NEAR_AN_EDGE


def _with_neighbours(combine: np.ufunc, values: Floats) -> Floats:
    padded = np.concatenate([values[:1], values, values[-1:]])
    return combine(combine(padded[:-2], padded[2:]), values)
