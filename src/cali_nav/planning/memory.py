"""What is known of the ground round the robot."""

import math
from functools import reduce

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Indices, Mask
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.pose import Pose
from cali_nav.planning.grid import ALL, CELL, CELLS, Grid, Window
from cali_nav.planning.ground_scan import BEARING_STEP, NEAR_AN_EDGE, RANGE_STEP, UNSURE, GroundScan
from cali_nav.planning.settings import PlannerSettings

LIFETIME_PER_SIGHTING = 300.0
"""Each second that an obstacle is seen keeps it for this many, so that stray labels fade."""
SECOND_LOOK = 0.35
"""How long (s) one frame's word stands alone. A second frame within that time confirms it."""
CLOSER_LOOK = 0.8
UNSURE_TIME = 0.8
"""Free ground becomes unknown once the model has been unsure of it for this long (s)."""

_NEIGHBOURS = np.array([[x * CELLS + y] for x in (-1, 0, 1) for y in (-1, 0, 1)])
_SQUARE = np.ones((3, 3), np.uint8)
_ALONG_A_RAY = np.linspace(0, 1, 32)


class GroundMemory:
    """A cell is free, blocked or unknown.

    An obstacle is believed at once, but it takes two frames to remember one, and two to make
    ground free. One wrong frame therefore neither walls the robot in nor lets it into a bush.
    """

    def __init__(self, footprint: Footprint, settings: PlannerSettings) -> None:
        self.settings, self._footprint = settings, footprint
        self._began: float | None = None
        self._time = self._elapsed = 0.0
        self.grid = Grid(layers=7)
        self._free_until, self._glimpsed_until = self.grid.layers[:2]
        self._blocked_until, self._suspect_until = self.grid.layers[2:4]
        self._belief, self.seen_from, self.terrain = self.grid.layers[4:]

    def free(self, window: Window = ALL) -> Mask:
        return self.was_free(window) & (self._suspect_until[window] <= self._time)

    def was_free(self, window: Window | tuple[Indices, Indices] = ALL) -> Mask:
        """Free, but for obstacles that only one frame has shown."""
        return self._free_until[window] > self._time

    def blocked(self, window: Window = ALL) -> Mask:
        return self._blocked_until[window] > self._time

    def occupancy(self) -> Floats:
        """As ROS has it: -1 is unknown, 100 is blocked, and between them lie the class costs."""
        return np.where(self.blocked(), 100, np.where(self.free(), 99 * self.terrain, -1))

    def just_seen_free(self, points: Floats) -> Mask:
        cells = self.grid.cells_of(points)
        return self._free_until[cells] > self._time + self.settings.free_lifetime - 2 * SECOND_LOOK

    def obstacles_near(self, pose: Pose, reach: float) -> Floats:
        """Centres of the blocked cells, in the odometry frame."""
        window = self.grid.window_round(pose, reach)
        return self.grid.centres(window, self.blocked(window))

    def frontier(self, pose: Pose, reach: float) -> Floats:
        """Centres of the cells that border free ground, within `reach`, in the body's frame."""
        window = self.grid.window_round(pose, reach)
        free = self.free(window).view(np.uint8)
        border = cv2.dilate(free, _SQUARE) > free if cv2.countNonZero(free) else free == 0
        return pose.to_local(self.grid.centres(window, border)).astype(np.float32)

    def advance(self, stamp: float, pose: Pose, blind_distance: float) -> None:
        """Moves on to a frame's time and place. Ground that is too near to be seen does not expire:
        the robot would be trapped, and whatever walks onto it shows at the picture's foot."""
        self.grid.follow(pose)
        reach = math.hypot(self._turning_room, blind_distance + 1.5 * CELL)
        window = self.grid.window_round(pose, reach)
        kept = (self.grid.distances(pose, window) < reach) & self.was_free(window)
        self._began = stamp if self._began is None else self._began
        # One frame after a gap must not weigh as much as the gap.
        self._elapsed = min(max(stamp - self._began - self._time, 0.02), 0.12)
        self._time = stamp - self._began
        self._renew(window, kept)

    def vouch(self, pose: Pose, blind_distance: float) -> None:
        """Takes the operator's word that the blind zone is clear, where no obstacle was seen."""
        window, zone = self._blind_zone(pose, blind_distance)
        self._renew(window, zone & ~self.blocked(window))

    def update(self, scan: GroundScan, pose: Pose) -> None:
        self._note_ground(scan)
        self._note_obstacles(scan)
        self._revoke_blind_ground(scan, pose)
        self._note_body(pose)

    def _renew(self, window: Window, cells: Mask) -> None:
        self._free_until[window][cells] = self._time + self.settings.free_lifetime

    def _note_ground(self, scan: GroundScan) -> None:
        window = self.grid.window_over(*scan.outline())
        ahead, left = self.grid.seen_from(scan.origin, window)
        ranges = np.sqrt(ahead * ahead + left * left)
        rays = (np.arctan2(left, ahead) - scan.bearings[0]) / np.float32(BEARING_STEP)
        ground = cv2.remap(
            scan.ground, ranges / RANGE_STEP, rays, cv2.INTER_NEAREST, borderValue=math.nan
        )
        doubt = self.settings.free_lifetime * self._elapsed / UNSURE_TIME
        self._free_until[window][ground == UNSURE] -= doubt
        self._drop_misplaced_obstacles(window, ranges, ground == NEAR_AN_EDGE)
        glimpsed = ground >= 0
        seen = glimpsed & (self._glimpsed_until[window] > self._time)
        self._glimpsed_until[window][glimpsed] = self._time + SECOND_LOOK
        if np.count_nonzero(contested := seen & self.blocked(window)):
            # A far look says little against a close one.
            trust = np.minimum(self.seen_from[window][contested] / ranges[contested], 1) ** 2
            self._belief[window][contested] -= trust * self._elapsed / self.settings.clearing_time
            seen &= ~contested | (self._belief[window] <= 0)
        self._blocked_until[window][seen] = 0
        self._renew(window, seen)
        np.copyto(self.terrain[window], ground, where=seen)

    def _drop_misplaced_obstacles(self, window: Window, ranges: Floats, near_an_edge: Mask) -> None:
        """From afar an edge is smeared along the line of sight. A closer look replaces that."""
        superseded = near_an_edge & (ranges < CLOSER_LOOK * self.seen_from[window])
        self._blocked_until[window][superseded] = 0

    def _note_obstacles(self, scan: GroundScan) -> None:
        rays = np.isfinite(scan.hits) & ~scan.blocked_at_foot
        xs, ys = self.grid.cells_of(scan.points(rays, scan.hits[rays]))
        confirmed = self._any_near(xs, ys, self._suspect_until, self._blocked_until)
        self._suspect_until[xs, ys] = self._time + SECOND_LOOK
        cells, ranges = (xs[confirmed], ys[confirmed]), scan.hits[rays][confirmed]
        left = np.maximum(self._blocked_until[cells] - self._time, 0)
        closest = np.where(left > 0, self.seen_from[cells], np.inf)
        self.seen_from[cells] = np.minimum(closest, ranges)
        lifetime = np.minimum(
            left + LIFETIME_PER_SIGHTING * self._elapsed, self.settings.obstacle_lifetime
        )
        self._blocked_until[cells] = self._time + lifetime
        self._belief[cells], self._free_until[cells] = 1, 0

    def _revoke_blind_ground(self, scan: GroundScan, pose: Pose) -> None:
        """Something fills the picture's foot. Unless memory says what, it may be anywhere on
        the way there."""
        rays = scan.blocked_at_foot
        if not np.count_nonzero(rays):
            return
        points = scan.points(rays, (scan.hits[rays, None] + CELL) * _ALONG_A_RAY)
        xs, ys = self.grid.cells_of(points)
        unexplained = ~self._any_near(xs, ys, self._blocked_until).any(axis=1, keepdims=True)
        doubted = unexplained & (
            np.linalg.norm(points - pose.position, axis=-1) > self._turning_room
        )
        xs, ys = xs[doubted], ys[doubted]
        # Doubt grows with each frame, and after four it is for good: this ground cannot be seen
        # again, so a blot that passes the picture's foot must not cost it.
        lasting = 3 * np.maximum(self._suspect_until[xs, ys] - self._time, 0) + SECOND_LOOK
        revoked = lasting > 15 * SECOND_LOOK
        self._free_until[xs[revoked], ys[revoked]] = 0
        self._suspect_until[xs, ys] = self._time + np.minimum(lasting, 10 * SECOND_LOOK)

    def _any_near(self, xs: Indices, ys: Indices, *deadlines: Floats) -> Mask:
        """Whether any of the layers holds for each cell or one of its eight neighbours."""
        near = (xs * CELLS + ys).ravel() + _NEIGHBOURS
        held = reduce(np.maximum, (layer.take(near, mode="clip") for layer in deadlines))
        return np.logical_or.reduce(held > self._time).reshape(xs.shape)

    def _note_body(self, pose: Pose) -> None:
        window = self.grid.window_round(pose, self._footprint.turning_radius)
        ahead, left = self.grid.seen_from(pose, window)
        under = (abs(ahead) < self._footprint.length / 2) & (abs(left) < self._footprint.width / 2)
        self._blocked_until[window][under] = self._suspect_until[window][under] = 0
        self._renew(window, under)

    @property
    def _turning_room(self) -> float:
        return self._footprint.turning_radius + self.settings.margin + CELL

    def _blind_zone(self, pose: Pose, blind_distance: float) -> tuple[Window, Mask]:
        """The turning circle, and a strip as wide up to the first visible ground."""
        room, length = self._turning_room, blind_distance + 1.5 * CELL
        window = self.grid.window_round(pose, math.hypot(room, length))
        ahead, left = self.grid.seen_from(pose, window)
        strip = (ahead > 0) & (ahead < length) & (abs(left) < room)
        return window, strip | (np.hypot(ahead, left) < room)
