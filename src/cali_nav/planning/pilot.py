"""Gets to one goal: follows the route, waits, recovers, and in the end gives up."""

import math
from collections import deque

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import points_along
from cali_nav.planning.memory import GroundMemory
from cali_nav.planning.progress import Progress
from cali_nav.planning.recovery import Manoeuvre, Track, recover
from cali_nav.planning.route import find_route
from cali_nav.planning.status import Plan, State, stand
from cali_nav.planning.steering import Situation, Steering

ROUTE_PERIOD = 0.49


class Pilot:
    def __init__(self, memory: GroundMemory, track: Track) -> None:
        self._memory, self._track = memory, track
        self._steering, self._progress = Steering(), Progress()
        self.route: Floats | None = None
        self._routed_at = self._steered_at = -math.inf
        self._snags: deque[Floats] = deque(maxlen=12)
        self._held_since: float | None = None
        self._recovery: Manoeuvre | None = None

    def steer(self, now: Situation, goal: Floats, tolerance: float, in_control: bool) -> Plan:
        """Without `in_control` nothing moves, so standing still is no reason to recover."""
        self._progress.note(now.pose, now.time)
        if not in_control or now.time > self._steered_at + 1:
            self._progress.restart(now.time)
            self._held_since = self._recovery = None
        self._steered_at = now.time
        if plan := self._go_on_recovering(now):
            return plan
        if now.time >= self._routed_at + ROUTE_PERIOD:
            self._find_route(now, goal, tolerance)
        plan = None if self.route is None else self._steering.follow(self.route, now)
        if plan and not self._progress.has_ceased(now.time):
            self._held_since = None
            return plan
        if plan:
            return self._recover(now, "it is making no progress")
        cause = "no route to the goal is left" if self.route is None else "no move is safe"
        self._held_since = self._held_since or now.time
        # Longer each time: whatever is in the way may be somebody who is about to move on.
        patience = now.settings.patience * (1 + self._progress.attempts)
        if not in_control or now.time < self._held_since + patience:
            return stand(State.WAITING, cause)
        return self._recover(now, cause)

    def _find_route(self, now: Situation, goal: Floats, tolerance: float) -> None:
        footprint, camera = now.veto.robot.footprint, now.view.camera
        self.route = find_route(
            self._memory, footprint, now.pose, goal, tolerance, camera, self.route, self._snags
        )
        self._routed_at = now.time

    def _recover(self, now: Situation, cause: str) -> Plan:
        attempt = self._progress.attempts
        if attempt >= now.settings.recoveries:
            return stand(State.BLOCKED, f"{cause}, after {attempt} recoveries")
        self._progress.count_attempt()
        if self.route is not None:
            self._snags.append(
                points_along(self.route, np.array(now.veto.robot.footprint.length + 0.1))
            )
        self._recovery = recover(now, self._track, attempt)
        if plan := next(self._recovery, None):
            return plan
        self._end_recovery(now)
        return stand(State.WAITING, f"{cause}, and there is no room to recover")

    def _go_on_recovering(self, now: Situation) -> Plan | None:
        if self._recovery:
            try:
                return self._recovery.send(now)
            except StopIteration:
                self._end_recovery(now)
        return None

    def _end_recovery(self, now: Situation) -> None:
        self._recovery = self._held_since = self.route = None
        self._steering, self._routed_at = Steering(), -math.inf
        self._progress.restart(now.time)
