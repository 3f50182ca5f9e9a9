"""What the robot tries when it cannot go on: making room, and turning to look."""

import math
from collections import deque
from collections.abc import Generator
from itertools import takewhile

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import Pose, Velocity, wrap
from cali_nav.planning.limits import within
from cali_nav.planning.primitives import arc_poses
from cali_nav.planning.status import Plan, State, Status
from cali_nav.planning.steering import Situation

TRACK_SPACING = 0.01
TRACK_POINTS = 300
LOOK_BACK = 0.2
SPARE_ROOM = 0.04
ARC_STRIDE = 10
STEP_TIME = 10.0
"""The longest (s) that one step of a recovery may take."""

Manoeuvre = Generator[Plan, Situation, Situation]
"""Gives a plan for each situation that it is sent, and returns the one that it did not use."""


class Track:
    """The last few metres that the robot drove forwards: the only ground it may reverse over."""

    def __init__(self) -> None:
        self._points: deque[Floats] = deque(maxlen=TRACK_POINTS)

    def extend(self, pose: Pose, speed: float) -> None:
        if not self._points or (speed > 0 and pose.distance_to(self._points[-1]) > TRACK_SPACING):
            self._points.append(pose.position)

    def point_behind(self, pose: Pose) -> Floats | None:
        """The next point to reverse to, in the body's frame. Points that are passed are dropped.

        It may be only a little way off, where the robot last turned on the spot.
        """
        while len(self._points) > 1 and _is_passed(pose.to_local(self._points[-1])):
            self._points.pop()
        found = None
        for point in takewhile(_lies_behind, map(pose.to_local, reversed(self._points))):
            found = point
            if np.hypot(*point) > LOOK_BACK:
                break
        return found


def _lies_behind(point: Floats) -> bool:
    return bool(point[0] < -TRACK_SPACING / 2 and abs(point[1]) < -point[0])


def _is_passed(point: Floats) -> bool:
    return not _lies_behind(point) and bool(np.hypot(*point) < LOOK_BACK)


def recover(now: Situation, track: Track, attempt: int) -> Manoeuvre:
    """Room to turn is often enough. Later attempts back farther, and look wider each time."""
    start = now.pose.position
    if attempt % 2 == 0:
        now = yield from _edge_into_the_open(now)
    if now.pose.distance_to(start) < 0.03 or not now.veto.has_room_to_turn(math.pi):
        now = yield from _back_up(now, track, min(0.25 + 0.15 * attempt, 0.8))
    if attempt == 0 and now.pose.distance_to(start) > 0.03:
        return now
    heading, sweep = now.pose.yaw, (-1) ** attempt * min(0.6 + 0.35 * attempt, 1.7)
    for offset in (sweep, -sweep, 0):
        now = yield from look(
            now, heading, offset, Status(State.RECOVERING, "looking round for a way")
        )
    return now


def _edge_into_the_open(now: Situation) -> Manoeuvre:
    """Forwards, to the nearest place with room to turn round."""
    deadline, limits = now.time + STEP_TIME, now.veto.robot.limits
    needed = now.veto.robot.footprint.turning_radius + now.settings.margin + SPARE_ROOM
    while (
        now.time < deadline
        and np.hypot(*now.veto.frontier.T).min(initial=needed) < needed - SPARE_ROOM / 2
    ):
        free = now.primitives.free_lengths(now.veto.frontier)[::ARC_STRIDE]
        curvatures = now.primitives.curvatures[::ARC_STRIDE]
        distances = np.arange(0.05, 0.65, 0.05)
        places = arc_poses(curvatures[:, None], distances)[..., None, :2]
        room = np.linalg.norm(places - now.veto.frontier, axis=-1).min(axis=-1)
        costs = np.where((room >= needed) & (distances <= free[:, None]), distances - room, np.inf)
        if np.isinf(costs.min()):
            break
        speed = limits.cruise_speed * now.settings.speed_share / 2
        wanted = Velocity(speed, speed * float(curvatures[costs.min(axis=1).argmin()]))
        if not (command := now.veto.fastest(within(wanted, speed, limits.cruise_turn_rate))):
            break
        now = yield Plan(Status(State.RECOVERING, "moving to where it can turn"), command)
    return now


def _back_up(now: Situation, track: Track, distance: float) -> Manoeuvre:
    """By `distance`, and on from there until there is room to turn round."""
    start, deadline, limits = now.pose.position, now.time + STEP_TIME, now.veto.robot.limits
    speed = limits.cruise_speed * now.settings.speed_share / 2
    while now.time < deadline and (behind := track.point_behind(now.pose)) is not None:
        if now.pose.distance_to(start) > distance and now.veto.has_room_to_turn(math.pi):
            break
        curvature = float(2 * behind[1] / max(behind @ behind, LOOK_BACK**2))
        wanted = within(Velocity(-speed, -speed * curvature), speed, limits.cruise_turn_rate)
        if not (command := now.veto.fastest(wanted) or now.veto.fastest(Velocity(-speed, 0))):
            break
        now = yield Plan(Status(State.RECOVERING, "backing along its own track"), command)
    return now


def turn_round(now: Situation, side: float) -> Manoeuvre:
    """For a robot that has seen nothing behind it. Were it to turn where it stands, that ground
    would be too near to be seen, so it first drives ahead by its blind distance."""
    start, deadline = now.pose.position, now.time + STEP_TIME
    ahead = Velocity(now.veto.robot.limits.cruise_speed * now.settings.speed_share)
    while now.time < deadline and now.pose.distance_to(start) < now.view.camera.blind_distance:
        if not (command := now.veto.fastest(ahead)):
            break
        now = yield Plan(Status(State.DRIVING, "making room to see the ground behind it"), command)
    about = math.copysign(math.pi - 0.15, side)
    return (
        yield from look(now, now.pose.yaw, about, Status(State.TURNING, "the goal lies behind"))
    )


def look(now: Situation, heading: float, offset: float, status: Status) -> Manoeuvre:
    """Turns on the spot to face `offset` from `heading`, as far as the veto allows."""
    deadline = now.time + STEP_TIME
    direction = math.copysign(1, offset - wrap(now.pose.yaw - heading))
    while now.time < deadline:
        left = direction * (offset - wrap(now.pose.yaw - heading))
        if left < 0.1 or not (command := now.spin(direction, left)):
            break
        now = yield Plan(status, command)
    return now
