"""Layers of cells on the ground, which roll along with the robot."""

import math

import numpy as np

from cali_nav.geometry.arrays import Floats, Indices, Mask
from cali_nav.geometry.pose import Pose

CELL = 0.04
CELLS = 384
ROLL_STEP = 32
"""The grid moves by this many cells at a time."""

Window = tuple[slice, slice]
ALL: Window = np.s_[:, :]
_CENTRES = ((np.arange(CELLS) + 0.5) * CELL).astype(np.float32)


class Grid:
    """Arrays are indexed [x, y] in the odometry frame. What rolls into view is zero."""

    def __init__(self, layers: int) -> None:
        self.layers = np.zeros((layers, CELLS, CELLS), np.float32)
        self._place_corner(-CELLS // 2, -CELLS // 2)

    def follow(self, pose: Pose) -> None:
        x, y = (
            ROLL_STEP * math.trunc((metres / CELL - corner - CELLS // 2) / ROLL_STEP)
            for metres, corner in zip((pose.x, pose.y), self._corner, strict=True)
        )
        if x or y:
            self._place_corner(self._corner[0] + x, self._corner[1] + y)
            for layer in self.layers:
                kept = layer[_overlap(x), _overlap(y)].copy()
                layer.fill(0)
                layer[_overlap(-x), _overlap(-y)] = kept

    def cells_of(self, points: Floats) -> tuple[Indices, Indices]:
        """A point outside the grid gets the nearest cell."""
        cells = np.minimum(np.maximum((points - self.origin) / CELL, 0), CELLS - 1).astype(int)
        return cells[..., 0], cells[..., 1]

    def centres(self, window: Window, cells: Mask) -> Floats:
        # Twice as fast as argwhere.
        xs, ys = np.divmod(cells.ravel().nonzero()[0], cells.shape[1])
        return np.array([_CENTRES[window[0]][xs], _CENTRES[window[1]][ys]]).T + self.origin

    def window_round(self, pose: Pose, reach: float) -> Window:
        return self.window_over([pose.x - reach, pose.x + reach], [pose.y - reach, pose.y + reach])

    def window_over(self, xs: list[float], ys: list[float]) -> Window:
        return _span(xs, self._corner[0]), _span(ys, self._corner[1])

    def offsets(self, pose: Pose, window: Window) -> tuple[Floats, Floats]:
        """How far east and north of `pose` the cells' centres are, as a column and a row."""
        west, south = self._corner
        east = _CENTRES[window[0], None] + np.float32(west * CELL - pose.x)
        return east, _CENTRES[window[1]] + np.float32(south * CELL - pose.y)

    def distances(self, pose: Pose, window: Window) -> Floats:
        east, north = self.offsets(pose, window)
        return np.sqrt(east * east + north * north)

    def seen_from(self, pose: Pose, window: Window) -> tuple[Floats, Floats]:
        """How far ahead and to the left of `pose` each cell's centre is."""
        east, north = self.offsets(pose, window)
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        return east * cos + north * sin, north * cos - east * sin

    def _place_corner(self, x: int, y: int) -> None:
        self._corner = x, y
        self.origin = np.array([x * CELL, y * CELL])
        """The outer corner of cell [0, 0]."""


def _overlap(shift: int) -> slice:
    return slice(max(shift, 0), max(CELLS + min(shift, 0), 0))


def _span(metres: list[float], corner: int) -> slice:
    first, last = math.floor(min(metres) / CELL) - corner, math.floor(max(metres) / CELL) - corner
    return slice(min(max(first, 0), CELLS - 1), min(max(last, 0), CELLS - 1) + 1)
