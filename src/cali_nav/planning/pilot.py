"""Gets to one goal: follows the route, waits, recovers, and in the end gives up."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import Polyline
from cali_nav.planning.crossings import Crossings
from cali_nav.planning.memory import GroundMemory
from cali_nav.planning.progress import Progress
from cali_nav.planning.recovery import Manoeuvre, Track, look, recover, turn_round
from cali_nav.planning.route import find_route
from cali_nav.planning.status import Plan, State, Status, stand
from cali_nav.planning.steering import Situation, Steering

ROUTE_PERIOD = 0.49
BRIEF_GAP = 0.06
"""Between frames (s). A route that waits any longer for its first use costs more than it saves."""
BEHIND = 2.0
"""The bearing (rad) beyond which a goal lies behind."""
GLANCE_SPACING = 0.4
_SOON = np.linspace(0, 3, 24)
"""Places along the route, in blind distances."""


class Pilot:
    def __init__(self, memory: GroundMemory, track: Track) -> None:
        self._memory, self._track = memory, track
        self._steering, self._progress = Steering(), Progress()
        self.route: Polyline | None = None
        self._routed_at = self._steered_at = -math.inf
        self._search: Callable[[], Polyline | None] | None = None
        self._frame_gap, self._has_set_off = math.inf, False
        self._glanced_from = np.full(2, np.inf)
        self.crossings = Crossings()
        self._snags: deque[Floats] = deque(maxlen=12)
        self._held_since: float | None = None
        self._manoeuvre: Manoeuvre | None = None

    def steer(self, now: Situation, goal: Floats, tolerance: float, in_control: bool) -> Plan:
        """Without `in_control` nothing moves, so standing still is no reason to recover."""
        self._note_progress(now, in_control)
        return (
            self._give_way(now)
            or self._go_on_manoeuvring(now)
            or (self._set_off(now, goal) if in_control else None)
            or self._follow_route(now, goal, tolerance, in_control)
        )

    def renew_route(self) -> None:
        """Does the search that `steer` put off, if it did."""
        if self._search:
            self.route, self._search = self._search(), None

    def _note_progress(self, now: Situation, in_control: bool) -> None:
        self._progress.note(now.pose, now.time)
        if not in_control or now.time > self._steered_at + 1:
            self._progress.restart(now.time)
            self._held_since = self._manoeuvre = None
        self._frame_gap, self._steered_at = now.time - self._steered_at, now.time

    def _give_way(self, now: Situation) -> Plan | None:
        room = now.veto.robot.footprint.width / 2 + now.settings.margin / 2
        if not self.crossings.hold(self.route, self._memory, now.pose, room, now.time):
            return None
        self._progress.restart(now.time)
        return stand(State.WAITING, "something has moved into the way")

    def _set_off(self, now: Situation, goal: Floats) -> Plan | None:
        """A route to a goal behind would circle the unseen ground, and might get caught on it."""
        first, self._has_set_off = not self._has_set_off, True
        if not first or abs(bearing := now.pose.bearing_of(goal)) < BEHIND:
            return None
        ground = now.pose.moved_by(-now.view.camera.blind_distance).position
        if self._memory.was_free(self._memory.grid.cells_of(ground)):
            return None
        self._manoeuvre = turn_round(now, side=bearing)
        return next(self._manoeuvre, None)

    def _follow_route(
        self, now: Situation, goal: Floats, tolerance: float, in_control: bool
    ) -> Plan:
        self._keep_route_fresh(now, goal, tolerance)
        if in_control and (plan := self._glance(now)):
            return plan
        plan = None if self.route is None else self._steering.follow(self.route, now)
        if plan is None:
            return self._wait(now, in_control)
        if self._progress.has_ceased(now.time):
            return self._recover(now, "it is making no progress")
        self._held_since = None
        return plan

    def _wait(self, now: Situation, in_control: bool) -> Plan:
        cause = "no route to the goal is left" if self.route is None else "no move is safe"
        self._held_since = self._held_since or now.time
        # Longer each time: whatever is in the way may be somebody who is about to move on.
        patience = now.settings.patience * (1 + self._progress.attempts)
        if not in_control or now.time < self._held_since + patience:
            return stand(State.WAITING, cause)
        return self._recover(now, cause)

    def _keep_route_fresh(self, now: Situation, goal: Floats, tolerance: float) -> None:
        """A search takes as long as ten frames' planning. Where the next frame will come soon,
        this one's command goes first, by the last route. The veto does not rest on the route."""
        self.renew_route()
        age = now.time - self._routed_at
        if age < ROUTE_PERIOD:
            return
        footprint, camera = now.veto.robot.footprint, now.view.camera
        self._search = lambda: find_route(
            self._memory, footprint, now.pose, goal, tolerance, camera, self.route, self._snags
        )
        self._routed_at = now.time
        if age > 2 * ROUTE_PERIOD or self._frame_gap > BRIEF_GAP:
            self.renew_route()

    def _glance(self, now: Situation) -> Plan | None:
        """Faces unseen ground that the route soon crosses. Left to drive on, the robot would bring
        that ground into its blind zone, and circle it without ever seeing it."""
        if self.route is None or now.pose.distance_to(self._glanced_from) < GLANCE_SPACING:
            return None
        soon = self.route.at(now.view.camera.blind_distance * _SOON)
        unseen = soon[~self._memory.was_free(self._memory.grid.cells_of(soon))]
        bearing = now.pose.bearing_of(unseen[0]) if len(unseen) else 0.0
        if not now.view.camera.half_view < abs(bearing) < 2 or not now.veto.has_room_to_turn(
            bearing
        ):
            return None
        self._glanced_from = now.pose.position
        status = Status(State.TURNING, "looking at unseen ground on the route")
        self._manoeuvre = look(now, now.pose.yaw, bearing, status)
        return next(self._manoeuvre, None)

    def _recover(self, now: Situation, cause: str) -> Plan:
        attempt = self._progress.attempts
        if attempt >= now.settings.recoveries:
            return stand(State.BLOCKED, f"{cause}, after {attempt} recoveries")
        self._progress.count_attempt()
        self._progress.restart(now.time)
        if self.route is not None:
            self._snags.append(self.route.at(now.veto.robot.footprint.length + 0.1))
        self._manoeuvre = recover(now, self._track, attempt)
        if plan := next(self._manoeuvre, None):
            return plan
        self._end_manoeuvre()
        return stand(State.WAITING, f"{cause}, and there is no room to recover")

    def _go_on_manoeuvring(self, now: Situation) -> Plan | None:
        if not self._manoeuvre:
            return None
        try:
            plan = self._manoeuvre.send(now)
        except StopIteration:
            self._end_manoeuvre()
            return None
        if plan.status.state == State.RECOVERING:
            self._progress.restart(now.time)
        return plan

    def _end_manoeuvre(self) -> None:
        self._manoeuvre = self._held_since = self.route = self._search = None
        self._steering, self._routed_at = Steering(), -math.inf
