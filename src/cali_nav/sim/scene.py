"""A scene: what stands where, and the mission to drive. Metres and radians."""

import math
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from cali_nav.declarations import Declared, number, read_yaml, validate, write_yaml
from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import Pose

Season = Literal["summer", "autumn", "winter"]
SEASONS: tuple[Season, ...] = get_args(Season)
MAX_EXTENT = 200.0
MAX_ITEMS = 5000
MAX_LOG_METRES = 2000

Size = Annotated[float, Field(gt=0, le=20)]
Point = tuple[float, float]
Disc = tuple[float, float, Size]
"""x, y, radius."""
Mound = tuple[float, float, Size, Size]
"""x, y, radius, height."""
Log = tuple[float, float, float, float, Size]
"""x and y of each end, then the radius."""
Walk = tuple[float, float, float, float, Annotated[float, Field(ge=0, le=600)]]
"""From x and y, to x and y, and the seconds spent standing half way."""


class Trail(Declared):
    width: float = number(..., 0.2, 20, "m", "Width of the trail.")
    points: tuple[Point, ...] = Field(min_length=2, max_length=MAX_ITEMS)


class Scene(Declared):
    format: Literal[1] = 1
    start: tuple[float, float, float]
    goals: tuple[Point, ...] = Field(min_length=1, max_length=MAX_ITEMS)
    goal_tolerance: float = number(1.0, 0.05, 20, "m", "How near a goal counts as reached.")
    time_limit: float = number(300.0, 1, 7200, "s", "Simulated time allowed.")
    reference_length: float | None = Field(default=None, gt=0)
    season: Season = "summer"
    seed: int = number(0, 0, 2**32 - 1, "", "Chooses light, colours and sensor noise.")
    trails: tuple[Trail, ...] = Field(default=(), max_length=50)
    trunks: tuple[Disc, ...] = Field(default=(), max_length=MAX_ITEMS)
    rocks: tuple[Mound, ...] = Field(default=(), max_length=MAX_ITEMS)
    bushes: tuple[Mound, ...] = Field(default=(), max_length=MAX_ITEMS)
    logs: tuple[Log, ...] = Field(default=(), max_length=MAX_ITEMS)
    water: tuple[Disc, ...] = Field(default=(), max_length=MAX_ITEMS)
    people: tuple[Walk, ...] = Field(default=(), max_length=20)
    relief: float = number(0.0, 0, 0.3, "m", "Typical height of the ground's rises, in Gazebo.")

    @model_validator(mode="after")
    def _refuse_a_vast_scene(self) -> Self:
        low, high = self.bounds()
        if (extent := (high - low).max()) > MAX_EXTENT:
            raise ValueError(f"the scene is {extent:.0f} m across; the limit is {MAX_EXTENT:.0f} m")
        if sum(math.dist(log[:2], log[2:4]) for log in self.logs) > MAX_LOG_METRES:
            raise ValueError(f"the logs are longer in all than the limit of {MAX_LOG_METRES} m")
        return self

    @property
    def start_pose(self) -> Pose:
        return Pose(*self.start)

    def goals_from_start(self) -> Floats:
        """The goals in the odometry frame, which begins at the start pose."""
        return self.start_pose.to_local(np.array(self.goals))

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and highest x and y of anything in the scene."""
        items = (self.start, *self.goals, *self.trunks, *self.rocks, *self.bushes, *self.water)
        points = [item[:2] for item in items]
        points += [end for line in self.logs + self.people for end in (line[:2], line[2:4])]
        points += [point for trail in self.trails for point in trail.points]
        return np.min(points, axis=0), np.max(points, axis=0)

    def save(self, path: Path) -> None:
        write_yaml(path, self.model_dump(mode="json", exclude_none=True))


def load_scene(path: Path) -> Scene:
    return validate(Scene, read_yaml(path), path)
