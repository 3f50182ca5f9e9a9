"""Notices a robot that is getting nowhere."""

import math

from cali_nav.geometry.pose import Pose, Velocity, wrap

PLACE = 0.4
"""Side (m) of the squares that count as places."""
DITHERING_TIME = 18.0
DITHERING_RADIUS = 0.25
CIRCLING_TIME = 60.0
STALL_TIME = 3.0
STILL_PICTURE_TRAVEL = 0.25


class Progress:
    """Progress is reaching new places: the way out of a dead end leads away from the goal."""

    def __init__(self) -> None:
        self.attempts = 0
        """Recoveries since the last real progress."""
        self._places: set[tuple[int, int]] = set()
        self._places_at_attempt = 0
        self._anchor: Pose | None = None
        self._moved_at = self._discovered_at = 0.0

    def note(self, pose: Pose, time: float) -> None:
        if self._anchor is None or pose.distance_to(self._anchor.position) > DITHERING_RADIUS:
            self._anchor, self._moved_at = pose, time
        if (place := (int(pose.x // PLACE), int(pose.y // PLACE))) not in self._places:
            self._places.add(place)
            self._discovered_at = time
        if len(self._places) >= self._places_at_attempt + 4:
            self.attempts = 0

    def has_ceased(self, time: float) -> bool:
        return time > min(self._moved_at + DITHERING_TIME, self._discovered_at + CIRCLING_TIME)

    def count_attempt(self) -> None:
        self.attempts += 1
        self._places_at_attempt = len(self._places)

    def restart(self, time: float) -> None:
        self._moved_at = self._discovered_at = time


def _travel(start: Pose, end: Pose) -> float:
    """Metres, with a radian counted as half of one."""
    return start.distance_to(end.position) + abs(wrap(end.yaw - start.yaw)) / 2


class Traction:
    """Compares what was commanded, what the wheels say, and what the camera sees."""

    def __init__(self) -> None:
        self._anchor, self._time, self._owed = Pose(), math.inf, 0.0
        self._at_picture_change: Pose | None = None
        self.travel_unseen = 0.0
        """What odometry has gained since the picture last changed."""

    def note(self, pose: Pose, time: float, command: Velocity, picture_changed: bool) -> None:
        if picture_changed or self._at_picture_change is None:
            self._at_picture_change = pose
        self.travel_unseen = _travel(self._at_picture_change, pose)
        elapsed, self._time = min(max(time - self._time, 0), 0.2), time
        if _travel(self._anchor, pose) > 0.02:
            self._anchor, self._owed = pose, 0.0
        elif abs(command.speed) + abs(command.turn_rate) / 2 > 0.04:
            self._owed += elapsed

    def try_wheels_again(self) -> None:
        self._owed = 0.0

    @property
    def wheels_stalled(self) -> bool:
        return self._owed > STALL_TIME

    @property
    def picture_stalled(self) -> bool:
        return self.travel_unseen > STILL_PICTURE_TRAVEL
