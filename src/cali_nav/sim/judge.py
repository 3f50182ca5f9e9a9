"""Judges a mission by the truth, which the stack never sees."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.polyline import arc_lengths
from cali_nav.geometry.pose import Pose
from cali_nav.planning.status import State, Status
from cali_nav.sim.obstacles import Obstacles
from cali_nav.sim.people import Crowd
from cali_nav.sim.scene import Scene

Outcome = Literal["reached", "collided", "blocked", "timeout"]


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str


class Judge:
    def __init__(self, scene: Scene, footprint: Footprint) -> None:
        self.scene, self._footprint = scene, footprint
        self._obstacles = Obstacles.of(scene)
        self.crowd = Crowd(scene, footprint)
        self.trajectory: list[tuple[float, float, float, float]] = []
        """True t, x, y and yaw."""
        self.distance, self.least_gap = 0.0, math.inf
        self.goals_reached = 0
        self.ending: Ending | None = None

    @property
    def time(self) -> float:
        return self.trajectory[-1][0] if self.trajectory else 0.0

    @property
    def share_done(self) -> float:
        """Judged by the straight lines through the goals."""
        start = self.scene.start[:2]
        here = self.trajectory[-1][1:3] if self.trajectory else start
        whole = arc_lengths(np.array([start, *self.scene.goals]))[-1]
        left = arc_lengths(np.array([here, *self.scene.goals[self.goals_reached :]]))[-1]
        return float(max(1 - left / max(whole, 1e-6), 0))

    def observe(self, time: float, pose: Pose) -> None:
        if self.ending:
            return
        if self.trajectory:
            self.distance += pose.distance_to(np.array(self.trajectory[-1][1:3]))
        self.crowd.advance(pose, time - self.time)
        self.trajectory.append((time, pose.x, pose.y, pose.yaw))
        gaps = [self._obstacles.nearest(self._footprint, pose)]
        if self.scene.people:
            gaps.append((float(self.crowd.gaps(pose).min()), "person"))
        gap, kind = min(gaps)
        self.least_gap = min(self.least_gap, gap)
        if gap <= 0:
            self.end("collided", f"it ran into {kind if kind == 'water' else 'a ' + kind}")
        goal = np.array(self.scene.goals[self.goals_reached])
        if pose.distance_to(goal) <= self.scene.goal_tolerance:
            self.goals_reached += 1
        if self.goals_reached == len(self.scene.goals):
            self.end("reached", f"it came within {self.scene.goal_tolerance:g} m of the goal")
        if time >= self.scene.time_limit:
            self.end("timeout", f"the time limit of {self.scene.time_limit:g} s ran out")

    def hear(self, status: Status) -> None:
        """The stack may give up, but its word is not taken for having arrived."""
        if status.state == State.BLOCKED:
            self.end("blocked", status.reason)
        elif status.state == State.REACHED:
            self.end("timeout", "it stopped short: odometry drifted, or it was given another goal")

    def end(self, outcome: Outcome, reason: str) -> None:
        self.trajectory = self.trajectory or [(0.0, *self.scene.start)]
        self.ending = self.ending or Ending(outcome, reason)
