"""Notices somebody stepping into the way, for whom it is better to wait than to swerve."""

import math

import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.geometry.polyline import Polyline, distance_to_line
from cali_nav.geometry.pose import Pose
from cali_nav.planning.ground_scan import GroundScan
from cali_nav.planning.memory import GroundMemory

NEAR = 2.2
DEPTHS = np.array([0.05, 0.2, 0.4])
"""A newcomer stands where the ground was free just now, to these depths (m) behind its edge."""
LEAST_RAYS, LEAST_FRAMES = 3, 3
STRIDE = 0.5
SETTLING_TIME, LONGEST_WAIT = 1.0, 12.0


class Crossings:
    def __init__(self) -> None:
        self._place, self._frames = np.zeros(2), 0
        self._first_at = self._moved_at = -math.inf
        self._waiting = False

    def watch(self, scan: GroundScan, memory: GroundMemory, time: float) -> None:
        """To be called before `scan` goes into `memory`."""
        rays = (scan.hits < NEAR) & scan.tall & ~scan.blocked_at_foot
        fresh = _fresh_edges(scan, rays, memory) if np.count_nonzero(rays) else ()
        if len(fresh) < LEAST_RAYS:
            self._frames = 0
            return
        place = np.median(fresh, axis=0)
        self._frames = self._frames + 1 if math.dist(place, self._place) < STRIDE else 1
        self._place = place
        if self._frames >= LEAST_FRAMES:
            self._moved_at = time
            # Not again straight after a wait: whatever stays that long is driven round.
            if time > self._first_at + 2 * LONGEST_WAIT or (
                not self._waiting and time < self._first_at + LONGEST_WAIT
            ):
                self._first_at, self._waiting = time, True

    def hold(
        self, route: Polyline | None, memory: GroundMemory, pose: Pose, room: float, time: float
    ) -> bool:
        """Whether to stand. `room` is the gap from obstacles that `route` needs."""
        if self._waiting and time > self._moved_at + SETTLING_TIME:
            soon = None if route is None else route.at(np.linspace(0, NEAR + 0.5, 12))
            obstacles = memory.obstacles_near(pose, NEAR + 0.5)
            self._waiting = soon is None or bool((distance_to_line(obstacles, soon) < room).any())
        self._waiting &= time < self._first_at + LONGEST_WAIT
        return self._waiting


def _fresh_edges(scan: GroundScan, rays: Mask, memory: GroundMemory) -> Floats:
    points = scan.points(rays, scan.hits[rays, None] + DEPTHS)
    return points[memory.just_seen_free(points).all(axis=1), 0]
