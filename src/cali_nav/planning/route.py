"""The way to the goal over the remembered ground. It hopes that unseen ground can be crossed."""

from collections.abc import Sequence

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Mask
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.grid_search import cheapest_path
from cali_nav.geometry.polyline import Polyline
from cali_nav.geometry.pose import Pose
from cali_nav.planning.grid import CELL, CELLS
from cali_nav.planning.memory import GroundMemory

STRIDE = 2
"""Memory cells to one cell of the search."""
SIZE = CELLS // STRIDE
CROWDING_COST = 3.0
"""Extra cost of a metre at the margin; it falls to nothing at the comfortable gap."""
CLOSE_LOOK = 4.0
"""In camera heights: from this near, an obstacle is placed well enough to be a wall."""
_OBSTACLE_DEPTH = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
BREACHING_COST = 40.0
"""Extra cost of a metre straight through an obstacle that was seen only from afar."""
SNAG_COST = 15.0
TURNING_COST = 6.0
"""Extra cost of a metre just behind the robot, for the time that it takes to turn round."""
LOYALTY = 0.85
"""Ground along the last route costs this share, so that two equal ways do not take turns."""


def find_route(
    memory: GroundMemory,
    footprint: Footprint,
    pose: Pose,
    goal: Floats,
    tolerance: float,
    camera: Camera,
    last_route: Polyline | None,
    snags: Sequence[Floats],
) -> Polyline | None:
    """Points from the robot to the goal, or to the memory's edge on the way to it.

    `snags` are places where an earlier route seemed open, but the robot could not follow it.
    """
    settings, step = memory.settings, CELL * STRIDE
    free, blocked = memory.was_free(), memory.blocked()
    # Unseen ground that is too near to be looked at is as good as a wall.
    walls = ~free & (_distances(memory, pose.position, 1) < camera.blind_distance)
    # Far sightings are smeared, and close gaps that are open. Only a near one rules a gap out.
    walls |= blocked & (
        memory.seen_from < CLOSE_LOOK * camera.mount.height + camera.blind_distance / 2
    )
    # An obstacle is likely to go on behind the edge that was seen.
    bodies = (cv2.dilate(blocked.view(np.uint8), _OBSTACLE_DEPTH) > 0) & ~free
    gaps, seeming_gaps = (_gaps(cells) - footprint.width / 2 for cells in (walls, walls | bodies))
    start = tuple(int(index) // STRIDE for index in memory.grid.cells_of(pose.position))
    # The robot may always leave the place where it stands, however tight.
    leaving = _distances(memory, pose.position, STRIDE) < footprint.turning_radius + step
    passable = gaps >= np.where(leaving, min(settings.margin, gaps[start] - 0.01), settings.margin)

    unseen = _cost_of_unseen_ground(memory, free)
    terrain = cv2.resize(np.where(free, memory.terrain, unseen), (SIZE, SIZE))
    crowding = np.maximum(1 - (seeming_gaps - settings.margin) / settings.comfort, 0) ** 3
    costs = step * (1 + settings.ground_weight * terrain + CROWDING_COST * crowding)
    costs[seeming_gaps < -CELL] += step * BREACHING_COST
    for snag in snags:
        costs[_distances(memory, snag, STRIDE) < footprint.width] += step * SNAG_COST
    behind = _distances(memory, pose.moved_by(-0.3).position, STRIDE) < 0.3
    costs[behind] += step * TURNING_COST
    if last_route is not None:
        xs, ys = memory.grid.cells_of(last_route.points)
        near = np.zeros((SIZE, SIZE), np.uint8)
        near[xs // STRIDE, ys // STRIDE] = 1
        costs[cv2.dilate(near, np.ones((5, 5), np.uint8)) > 0] *= LOYALTY

    to_goal = _distances(memory, goal, STRIDE)
    ends = to_goal <= max(tolerance - step, step)
    if not ends[2:-2, 2:-2].any():
        ends = np.ones((SIZE, SIZE), bool)
        ends[1:-1, 1:-1] = False
    remaining = np.where(ends, to_goal * (1 + settings.ground_weight * unseen), np.inf)
    cells = cheapest_path(np.where(passable, costs, np.inf), (start[0], start[1]), remaining)
    if cells is None:
        return None
    route = np.vstack([pose.position, memory.grid.origin + (cells[1:] + 0.5) * step])
    arrives = np.hypot(*(route[-1] - goal)) < 2 * step
    return Polyline(_smoothed(np.vstack([route, goal]) if arrives else route))


def _distances(memory: GroundMemory, point: Floats, stride: int) -> Floats:
    centres = (np.arange(CELLS // stride) + 0.5) * CELL * stride
    east, north = ((centres + offset).astype(np.float32) for offset in memory.grid.origin - point)
    return np.sqrt((east * east)[:, None] + north * north)


def _gaps(walls: Mask) -> Floats:
    """Distance (m) to the nearest wall, from the roomiest part of each search cell."""
    fine = cv2.distanceTransform((~walls).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return (
        CELL
        * cv2.dilate(fine, np.ones((STRIDE, STRIDE), np.uint8), anchor=(0, 0))[::STRIDE, ::STRIDE]
    )


def _cost_of_unseen_ground(memory: GroundMemory, free: Mask) -> np.float32:
    """As poor as the poorer ground seen. Were it cheaper, the robot would leave a trail for it."""
    seen = memory.terrain[::4, ::4][free[::4, ::4]]
    return np.float32(np.quantile(seen, 0.95) if seen.size else 0)


def _smoothed(route: Floats) -> Floats:
    """Takes the grid's steps out."""
    for _ in range(2):
        route[1:-1] = (route[:-2] + 2 * route[1:-1] + route[2:]) / 4
    return route
