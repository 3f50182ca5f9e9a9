"""Follows a route: along the best arc that the veto allows, or by turning on the spot."""

import math
from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import Polyline
from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.planning.limits import within
from cali_nav.planning.primitives import POSES, Primitives
from cali_nav.planning.ranking import View, target_costs
from cali_nav.planning.settings import PlannerSettings
from cali_nav.planning.status import Plan, State, Status
from cali_nav.planning.veto import Veto, safe_speed

LOOK_AHEAD = 0.45
START_TURNING, STOP_TURNING = 0.8, 0.2
SHORTEST_ARC = 0.05
ARCS_TRIED, DISTINCT_ARCS = 6, 33
_EVEN_WEIGHTS = np.full(POSES, 1 / POSES, np.float32)
_BEHIND_HERE_AHEAD = np.array([[-0.1], [0], [0.1]])
_POSE_WEIGHTS = np.linspace(1.5, 0.5, POSES, dtype=np.float32) / POSES
"""Near poses weigh more: the far ones will be planned again before the robot gets there."""


@dataclass(frozen=True)
class Situation:
    """All that one frame's decision rests on."""

    time: float
    pose: Pose
    view: View
    veto: Veto
    primitives: Primitives
    settings: PlannerSettings

    def spin(self, direction: float, angle_left: float = math.pi) -> Velocity | None:
        """An allowed turn on the spot, slowing as it ends."""
        rate = min(self.veto.robot.limits.cruise_turn_rate, 0.3 + 1.2 * abs(angle_left))
        return self.veto.fastest(Velocity(0, math.copysign(rate, direction)))


class Steering:
    def __init__(self) -> None:
        self._turning = 0.0
        """The direction of the turn on the spot that is under way. It is held to the end."""
        self._curvature = 0.0

    def follow(self, route: Polyline, now: Situation) -> Plan | None:
        """None if no move along the route is allowed."""
        passed = float(route.lengths[np.hypot(*(route.points[:12] - now.pose.position).T).argmin()])
        bearing = now.pose.bearing_of(route.at(passed + LOOK_AHEAD))
        crossed = self._turning * bearing < 0 and abs(bearing) < 2 * START_TURNING
        if abs(bearing) < STOP_TURNING or crossed:
            self._turning = 0.0
        if not self._turning and abs(bearing) > START_TURNING:
            self._turning = _way_round(bearing, now)
        if self._turning and (plan := self._turn(bearing, now)):
            return plan
        self._turning = 0.0
        if abs(bearing) < math.pi / 2 and (plan := self._drive(route, passed, now)):
            return plan
        if abs(bearing) > STOP_TURNING:
            self._turning = _way_round(bearing, now)
        return self._turn(bearing, now) if self._turning else None

    def _turn(self, bearing: float, now: Situation) -> Plan | None:
        self._curvature = 0.0
        side = "left" if self._turning > 0 else "right"
        if command := now.spin(self._turning, bearing):
            return Plan(Status(State.TURNING, f"the way lies to the {side}"), command)
        return None

    def _drive(self, route: Polyline, passed: float, now: Situation) -> Plan | None:
        primitives, settings, limits = now.primitives, now.settings, now.veto.robot.limits
        free = primitives.free_lengths(now.veto.frontier)
        to_go = max(float(route.lengths[-1]) - passed, SHORTEST_ARC)
        poses = primitives.poses(np.minimum(free, to_go))
        targets = _poses_along(route, passed + np.minimum(primitives.stations, to_go), now.pose)
        straying, distances = target_costs(poses, targets, settings.heading_weight)
        # Read along whole arcs, or one that stops short of an obstacle would seem the safest.
        collision = now.view.collision_costs(primitives.points, now.pose)
        costs = (
            settings.collision_weight * (collision @ _EVEN_WEIGHTS)
            + settings.target_weight * (straying @ _POSE_WEIGHTS)
            + settings.steadiness_weight * np.abs(primitives.curvatures - self._curvature)
        )
        # An arc must end nearer the route than standing still does.
        standing = np.hypot(targets[:, 0], targets[:, 1]) @ _POSE_WEIGHTS
        (useful,) = ((free >= SHORTEST_ARC) & (distances @ _POSE_WEIGHTS < standing)).nonzero()
        cruise = limits.cruise_speed * settings.speed_share
        # Neighbours in rank are nearly one arc, and would share a fate.
        spacing = max(len(free) // DISTINCT_ARCS, 1)
        for arc in useful[costs[useful].argsort()[: spacing * ARCS_TRIED : spacing]]:
            curvature = float(primitives.curvatures[arc])
            speed = safe_speed(min(float(free[arc]), to_go + 0.2), limits, now.veto.coast)
            wanted = within(Velocity(speed, speed * curvature), cruise, limits.cruise_turn_rate)
            if command := now.veto.fastest(wanted):
                self._curvature = curvature
                slowed = speed < cruise or command != wanted
                reason = f"slowed: {free[arc]:.1f} m is seen free" if slowed else "the way is clear"
                return Plan(Status(State.DRIVING, reason), command, poses[arc])
        return None


def _way_round(bearing: float, now: Situation) -> float:
    """The direction in which there is room to turn and face `bearing`; 0 if there is none."""
    short = bearing - math.copysign(STOP_TURNING, bearing)
    angles = [short, bearing - math.copysign(math.tau - STOP_TURNING, bearing)]
    worthwhile = angles if abs(bearing) > 2 * START_TURNING else angles[:1]
    return next(
        (math.copysign(1, angle) for angle in worthwhile if now.veto.has_room_to_turn(angle)), 0.0
    )


def _poses_along(route: Polyline, distances: Floats, body: Pose) -> Floats:
    behind, here, ahead = body.to_local(route.at(distances + _BEHIND_HERE_AHEAD))
    forward = ahead - behind
    return np.array([*here.T, np.arctan2(forward[:, 1], forward[:, 0])], np.float32).T
