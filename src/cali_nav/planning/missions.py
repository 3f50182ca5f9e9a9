"""What the robot has been asked to do. A mission names the point to head for, or its own end."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import Pose, wrap
from cali_nav.planning.ground_scan import RANGE_STEP, GroundScan
from cali_nav.planning.settings import PlannerSettings
from cali_nav.planning.status import State, Status

TRAIL_COST = 0.05
"""Ground at most this costly is the trail."""
TRAIL_LEAD = 5.0
TRAIL_GAP = 2.0
"""How far (m) the robot goes without seeing the trail before it takes it to have ended."""


@dataclass(frozen=True)
class Aim:
    point: Floats
    tolerance: float


class Waypoints:
    """Goals to pass in order. A single goal is a list of one."""

    def __init__(self, goals: ArrayLike, frame: str) -> None:
        self.goals, self.frame = np.asarray(goals, float), frame
        self.passed = 0

    def aim(self, pose: Pose, scan: GroundScan, settings: PlannerSettings) -> Aim | Status:
        while self.passed < len(self.goals):
            last = self.passed == len(self.goals) - 1
            tolerance = settings.goal_tolerance if last else settings.waypoint_tolerance
            if pose.distance_to(self.goals[self.passed]) > tolerance:
                return Aim(self.goals[self.passed], tolerance)
            self.passed += 1
        return Status(State.REACHED, "at the goal")


class TrailFollowing:
    """Heads for a point that is kept ahead, in the direction that the trail has been running."""

    def __init__(self) -> None:
        self._heading: float | None = None
        self._last_pose, self._since_trail = Pose(), math.inf

    def aim(self, pose: Pose, scan: GroundScan, settings: PlannerSettings) -> Aim | Status:
        if self._heading is None:
            self._heading, self._last_pose = pose.yaw, pose
        travelled, self._last_pose = pose.distance_to(self._last_pose.position), pose
        # Far ground counts for more: it says more about where the trail goes.
        ranges = RANGE_STEP * np.arange(scan.ground.shape[1])
        trail = ((scan.ground >= 0) & (scan.ground <= TRAIL_COST)) @ ranges**3
        if trail.sum() > 0.02 * len(trail) * (ranges**3).sum():
            seen = scan.origin.yaw + np.average(scan.bearings, weights=trail)
            self._heading += min(travelled / 0.8, 1) * wrap(seen - self._heading)
            self._since_trail = 0.0
        elif math.isinf(self._since_trail):
            return Status(State.BLOCKED, "no trail is in view")
        else:
            self._since_trail += travelled
        if self._since_trail > TRAIL_GAP:
            return Status(State.REACHED, "the trail has ended")
        return Aim(Pose(pose.x, pose.y, self._heading).moved_by(TRAIL_LEAD).position, 1.5)


Mission = Waypoints | TrailFollowing
