"""Where to stand the camera for training pictures."""

from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.polyline import arc_lengths, points_along
from cali_nav.sim import people
from cali_nav.sim.obstacles import Obstacles
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.relief import ground_height

CLOSE_UP_SHARE = 0.4
STRAYING_SHARE = 0.25


@dataclass(frozen=True)
class Viewpoint:
    x: float
    y: float
    height: float
    roll: float
    tilt: float
    yaw: float


def choose_viewpoints(scene: Scene, rng: np.random.Generator, count: int) -> list[Viewpoint]:
    """Views along the trail and close-ups of each kind of obstacle, from robots of all heights."""
    standing = tuple((x, y, people.RADIUS) for x, y, *_ in scene.people)
    obstacles = Obstacles.of(scene, standing)
    low, high = scene.bounds()
    views: list[Viewpoint] = []
    while len(views) < count:
        close = rng.random() < CLOSE_UP_SHARE
        place, yaw = _facing_obstacle(obstacles, rng) if close else _near_trail(scene, rng)
        if obstacles.gap_to(place, place) < 0.1 or (place < low).any() or (place > high).any():
            continue
        height = 0.15 * 12 ** (rng.random() ** (2 if close else 1.2))
        tilt = rng.uniform(-0.06, 0.06) + rng.random() * min(height - 0.1, 0.5 if close else 0.3)
        level = float(ground_height(scene, place))
        views.append(Viewpoint(place[0], place[1], level + height, rng.normal(0, 0.03), tilt, yaw))
    return views


def drive_along_trail(scene: Scene, count: int) -> list[Viewpoint]:
    """Consecutive frames of a small robot that weaves along the trail at 0.3 m/s and 10 Hz."""
    line, along = np.array(scene.trails[0].points), 5 + 0.03 * np.arange(count)
    places, ahead = points_along(line, along), points_along(line, along + 1)
    yaws = np.arctan2(*(ahead - places).T[::-1]) + 0.15 * np.sin(2 * along)
    obstacles = Obstacles.of(scene)
    views = []
    for place, yaw, level in zip(places, yaws, ground_height(scene, places), strict=True):
        if obstacles.gap_to(place, place) < 0.15:
            break
        views.append(Viewpoint(place[0], place[1], level + 0.2, 0, 0, yaw))
    return views


def _near_trail(scene: Scene, rng: np.random.Generator) -> tuple[Floats, float]:
    """Mostly on it and looking along it, as a robot is."""
    trail = scene.trails[0]
    line = np.array(trail.points)
    straying = 1.0 if rng.random() < STRAYING_SHARE else 0.2
    along = rng.uniform(2, arc_lengths(line)[-1] - 2) + np.array([0, rng.choice([-2, 2])])
    here, on = points_along(line, along)
    heading = np.arctan2(on[1] - here[1], on[0] - here[0])
    place = here + rng.normal(0, straying * trail.width / 2, 2)
    return place, heading + rng.normal(0, straying / 2)


def _facing_obstacle(obstacles: Obstacles, rng: np.random.Generator) -> tuple[Floats, float]:
    kind = rng.choice(sorted(set(obstacles.kinds)))
    index = rng.choice(np.flatnonzero(np.array(obstacles.kinds) == kind))
    heading = rng.uniform(-np.pi, np.pi)
    distance = obstacles.radii[index] + 0.1 + 2.2 * rng.random() ** 1.5
    place = obstacles.centres[index] - distance * np.array([np.cos(heading), np.sin(heading)])
    return place, heading + rng.normal(0, 0.3)
