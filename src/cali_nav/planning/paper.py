"""The baseline: the planner of Chen et al., with only the sign of (25) mended."""

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import homogeneous
from cali_nav.geometry.pose import Pose, Velocity
from cali_nav.planning.primitives import Primitives
from cali_nav.planning.ranking import View, target_costs
from cali_nav.planning.settings import PlannerSettings
from cali_nav.planning.status import Plan, State, Status
from cali_nav.robot import Limits


def plan_as_in_paper(
    view: View,
    pose: Pose,
    goal: Floats,
    primitives: Primitives,
    limits: Limits,
    settings: PlannerSettings,
) -> Plan:
    """The cheapest arc (21) at a fixed speed, whatever lies on it."""
    speed = limits.cruise_speed * settings.speed_share
    poses = primitives.poses(np.full(len(primitives.curvatures), np.inf, np.float32))
    target = np.array([*pose.to_local(goal), pose.bearing_of(goal)])
    collision = view.collision_costs(homogeneous(poses[..., 0], poses[..., 1]), pose, outside=0)
    straying, _ = target_costs(poses, target, settings.heading_weight)
    costs = (settings.collision_weight * collision + settings.target_weight * straying).sum(axis=1)
    costs[np.abs(primitives.curvatures) * speed > limits.cruise_turn_rate] = np.inf
    best = costs.argmin()
    command = Velocity(speed, speed * float(primitives.curvatures[best]))
    return Plan(Status(State.DRIVING, "on the cheapest arc"), command, poses[best])
