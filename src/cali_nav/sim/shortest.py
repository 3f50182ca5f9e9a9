"""The shortest way through a scene for a robot that knows everything."""

import itertools

import cv2
import numpy as np

from cali_nav.geometry.grid_search import cheapest_path
from cali_nav.geometry.polyline import arc_lengths
from cali_nav.sim.obstacles import Obstacles
from cali_nav.sim.scene import Scene

MOST_CELLS = 250_000


def shortest_length(scene: Scene, width: float) -> float | None:
    """Metres for a disc of `width` to come within the tolerance of each goal; None if it cannot."""
    low, high = scene.bounds()
    low, high = low - 2 - width, high + 2 + width
    cell = max(0.05, float(np.sqrt(np.prod(high - low) / MOST_CELLS)))
    centres = low + cell * np.moveaxis(np.indices(((high - low) / cell).astype(int)), 0, -1)
    walls, obstacles = np.zeros(centres.shape[:2], np.uint8), Obstacles.of(scene)
    for centre, radius in zip(obstacles.centres, obstacles.radii, strict=True):
        row, column = (16 * (centre - low) / cell).astype(int).tolist()
        cv2.circle(walls, (column, row), int(16 * (radius + width / 2) / cell), 1, -1, shift=4)
    costs = np.where(walls, np.inf, cell)
    paths = [np.rint((scene.start_pose.position - low) / cell).astype(int)[None]]
    for goal in scene.goals:
        arrived = np.linalg.norm(centres - goal, axis=-1) <= max(scene.goal_tolerance, cell)
        path = cheapest_path(costs, tuple(paths[-1][-1]), np.where(arrived, 0, np.inf))
        if path is None:
            return None
        paths.append(_pulled_taut(path, walls))
    return float(cell * arc_lengths(np.vstack(paths))[-1])


def _pulled_taut(path: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Cuts out the grid's zigzags, which would flatter any path compared with this one."""
    corners = [path[0]]
    for previous, point in itertools.pairwise(path):
        steps = np.abs(point - corners[-1]).max() + 1
        if walls[tuple(np.rint(np.linspace(corners[-1], point, steps)).astype(int).T)].any():
            corners.append(previous)
    return np.array([*corners, path[-1]])
