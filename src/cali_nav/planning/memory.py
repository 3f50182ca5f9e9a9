"""What is known of the ground round the robot, on a grid that rolls along with it."""

import math

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Indices, Mask
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.pose import Pose
from cali_nav.planning.ground_scan import BEARING_STEP, NEAR_AN_EDGE, RANGE_STEP, UNSURE, GroundScan
from cali_nav.planning.settings import PlannerSettings

CELL = 0.04
CELLS = 384
ROLL_STEP = 32
"""The grid moves by this many cells at a time."""
LIFETIME_PER_SIGHTING = 300.0
"""Each second that an obstacle is seen keeps it for this many, so that stray labels fade."""
SECOND_LOOK = 0.35
"""How long (s) one frame's word stands alone. A second frame within that time confirms it."""
CLOSER_LOOK = 0.8
UNSURE_TIME = 0.8
"""Free ground becomes unknown once the model has been unsure of it for this long (s)."""

Window = tuple[slice, slice]
ALL: Window = np.s_[:, :]
_NEIGHBOURS = np.array([x * CELLS + y for x in (-1, 0, 1) for y in (-1, 0, 1)])


class GroundMemory:
    """Arrays are indexed [x, y] in the odometry frame. A cell is free, blocked or unknown.

    An obstacle is believed at once, but it takes two frames to remember one, and two to make
    ground free. One wrong frame therefore neither walls the robot in nor lets it into a bush.
    """

    def __init__(self, footprint: Footprint, settings: PlannerSettings) -> None:
        self.settings, self._footprint = settings, footprint
        self._corner = np.full(2, -CELLS // 2)
        self._began: float | None = None
        self._time = self._elapsed = 0.0
        self._layers = np.zeros((7, CELLS, CELLS), np.float32)
        self._free_until, self._glimpsed_until = self._layers[:2]
        self._blocked_until, self._suspect_until = self._layers[2:4]
        self._belief, self.seen_from, self.terrain = self._layers[4:]

    @property
    def origin(self) -> Floats:
        """The outer corner of cell [0, 0]."""
        return self._corner * CELL

    def free(self, window: Window = ALL) -> Mask:
        return self.was_free(window) & (self._suspect_until[window] <= self._time)

    def was_free(self, window: Window = ALL) -> Mask:
        """Free, but for obstacles that only one frame has shown."""
        return self._free_until[window] > self._time

    def blocked(self, window: Window = ALL) -> Mask:
        return self._blocked_until[window] > self._time

    def just_seen_free(self, points: Floats) -> Mask:
        cells = self.cells_of(points)
        return self._free_until[cells] > self._time + self.settings.free_lifetime - 2 * SECOND_LOOK

    def obstacles_near(self, pose: Pose, reach: float) -> Floats:
        """Centres of the blocked cells, in the odometry frame."""
        window = self._window_round(pose.position, reach)
        return self._centres(window, self.blocked(window))

    def cells_of(self, points: Floats) -> tuple[Indices, Indices]:
        cells = (np.floor(points / CELL).astype(int) - self._corner).clip(0, CELLS - 1)
        return cells[..., 0], cells[..., 1]

    def frontier(self, pose: Pose, reach: float) -> Floats:
        """Centres of the cells that border free ground, within `reach`, in the body's frame."""
        window = self._window_round(pose.position, reach)
        free = self.free(window).view(np.uint8)
        border = cv2.dilate(free, np.ones((3, 3), np.uint8)) > free
        return pose.to_local(self._centres(window, border if free.any() else free == 0)).astype(
            np.float32
        )

    def advance(self, stamp: float, pose: Pose, blind_distance: float) -> None:
        """Moves on to a frame's time and place. Ground that is too near to be seen does not expire:
        the robot would be trapped, and whatever walks onto it shows at the picture's foot."""
        self._roll(pose)
        reach = math.hypot(self._turning_room, blind_distance + 1.5 * CELL)
        window = self._window_round(pose.position, reach)
        kept = (np.hypot(*self._seen_from(pose, window)) < reach) & self.was_free(window)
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

    def _centres(self, window: Window, cells: Mask) -> Floats:
        return self.origin + (np.argwhere(cells) + [part.start for part in window] + 0.5) * CELL

    def _renew(self, window: Window, cells: Mask) -> None:
        self._free_until[window][cells] = self._time + self.settings.free_lifetime

    def _note_ground(self, scan: GroundScan) -> None:
        rim = scan.points(
            np.ones(len(scan.bearings), bool), np.full(len(scan.bearings), scan.sight)
        )
        window = self._window_over(np.vstack([rim, scan.origin.position]))
        ahead, left = self._seen_from(scan.origin, window)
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
        contested = seen & self.blocked(window)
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
        xs, ys = self.cells_of(scan.points(rays, scan.hits[rays]))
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
        if not rays.any():
            return
        points = scan.points(rays, (scan.hits[rays, None] + CELL) * np.linspace(0, 1, 32))
        xs, ys = self.cells_of(points)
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
        near = (xs * CELLS + ys)[..., None] + _NEIGHBOURS
        held = [layer.take(near, mode="clip").max(axis=-1, initial=0) for layer in deadlines]
        return np.max(held, axis=0) > self._time

    def _note_body(self, pose: Pose) -> None:
        window = self._window_round(pose.position, self._footprint.turning_radius)
        ahead, left = self._seen_from(pose, window)
        under = (abs(ahead) < self._footprint.length / 2) & (abs(left) < self._footprint.width / 2)
        self._blocked_until[window][under] = self._suspect_until[window][under] = 0
        self._renew(window, under)

    @property
    def _turning_room(self) -> float:
        return self._footprint.turning_radius + self.settings.margin + CELL

    def _blind_zone(self, pose: Pose, blind_distance: float) -> tuple[Window, Mask]:
        """The turning circle, and a strip as wide up to the first visible ground."""
        room, length = self._turning_room, blind_distance + 1.5 * CELL
        window = self._window_round(pose.position, math.hypot(room, length))
        ahead, left = self._seen_from(pose, window)
        strip = (ahead > 0) & (ahead < length) & (abs(left) < room)
        return window, strip | (np.hypot(ahead, left) < room)

    def _roll(self, pose: Pose) -> None:
        off_centre = pose.position / CELL - self._corner - CELLS // 2
        shift = ROLL_STEP * np.trunc(off_centre / ROLL_STEP).astype(int)
        if shift.any():
            old = self._layers.copy()
            self._layers.fill(0)
            x, y = shift.clip(-CELLS, CELLS)
            kept = old[:, max(x, 0) : CELLS + min(x, 0), max(y, 0) : CELLS + min(y, 0)]
            self._layers[:, max(-x, 0) : CELLS - max(x, 0), max(-y, 0) : CELLS - max(y, 0)] = kept
            self._corner += shift

    def _window_round(self, centre: Floats, reach: float) -> Window:
        return self._window_over(np.array([centre - reach, centre + reach]))

    def _window_over(self, points: Floats) -> Window:
        xs, ys = self.cells_of(points)
        return np.s_[xs.min() : xs.max() + 1, ys.min() : ys.max() + 1]

    def _seen_from(self, pose: Pose, window: Window) -> tuple[Floats, Floats]:
        """How far ahead and to the left of `pose` each cell's centre is."""
        east, north = (
            ((np.arange(part.start, part.stop) + 0.5) * CELL + offset).astype(np.float32)
            for part, offset in zip(window, self.origin - pose.position, strict=True)
        )
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        return east[:, None] * cos + north * sin, north * cos - east[:, None] * sin
