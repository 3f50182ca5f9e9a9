"""The library of arcs, and how far the body can follow each."""

from functools import cached_property, lru_cache

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.camera import homogeneous
from cali_nav.geometry.footprint import Footprint
from cali_nav.planning.veto import too_close

TIGHTEST_CURVATURE = 4.0
WIDEST_TURN = 2.0
"""An arc ends once it has turned this far (rad)."""
POSES = 11
TABLE_CELL = 0.02
TABLE_STEP = 0.025


def arc_poses(curvatures: Floats, distances: Floats) -> Floats:
    """Poses (..., 3) after `distances` along arcs that leave the origin heading along x."""
    turns = curvatures * distances
    halves = turns / 2 + 1e-12
    sines = np.sin(halves)
    chords = distances * sines / halves
    # Each coordinate lies whole in memory, which is how they are used.
    poses = np.array([chords * np.cos(halves), chords * sines, turns])
    return poses.transpose(*range(1, poses.ndim), 0)


class Primitives:
    def __init__(self, footprint: Footprint, count: int, horizon: float, margin: float) -> None:
        self._footprint, self._margin = footprint, margin
        # An odd count has a straight arc. They lie closest together there, where it matters most.
        spread = np.linspace(-1, 1, count | 1, dtype=np.float32)
        self.curvatures = TIGHTEST_CURVATURE * spread * np.sqrt(np.abs(spread))
        self.lengths = np.minimum(horizon, WIDEST_TURN / np.maximum(np.abs(self.curvatures), 1e-6))
        self.stations = np.linspace(0, horizon, POSES + 1, dtype=np.float32)[1:]
        self.reach = horizon + footprint.turning_radius + margin
        whole = self.poses(self.lengths)
        self.points = homogeneous(whole[..., 0], whole[..., 1])
        """Along each whole arc, as a camera takes them."""
        self._half = int(self.reach / TABLE_CELL) + 1

    def poses(self, lengths: Floats) -> Floats:
        """(arcs, POSES, 3). An arc that is cut short stays at its last pose."""
        return arc_poses(self.curvatures[:, None], np.minimum(self.stations, lengths[:, None]))

    def free_lengths(self, frontier: Floats) -> Floats:
        """How far (m) each arc runs before the body comes too close to a point (N, 2)."""
        xs, ys = np.rint(frontier.T / TABLE_CELL).astype(int)
        side, inside = 2 * self._half + 1, np.maximum(abs(xs), abs(ys)) <= self._half
        rows = (xs * side + ys)[inside] + side * side // 2
        steps = self.contact_table.reshape(side * side, -1).take(rows, 0).min(0, initial=255)
        return np.minimum(steps * np.float32(TABLE_STEP), self.lengths)

    @cached_property
    def contact_table(self) -> Floats:
        """For each nearby point and each arc, the steps that the body goes before touching it."""
        axis = TABLE_CELL * np.arange(-self._half, self._half + 1, dtype=np.float32)
        x, y = np.meshgrid(axis, axis, indexing="ij")
        table = np.full((*x.shape, len(self.curvatures)), 255, np.uint8)
        room = self._footprint.turning_radius + self._margin
        for arc in range(len(self.curvatures) // 2, len(self.curvatures)):
            bend = self.curvatures[arc]
            distances = np.arange(
                TABLE_STEP, self.lengths[arc] + TABLE_STEP, TABLE_STEP, dtype=np.float32
            )
            off_circle = (bend * (x * x + y * y) - 2 * y) / (1 + np.hypot(bend * x, bend * y - 1))
            near = (np.abs(off_circle) < room) & (x > -room - 0.25)
            points = np.column_stack([x[near], y[near]])
            touched = too_close(self._footprint, points, arc_poses(bend, distances), self._margin)
            table[near, arc] = np.where(touched.any(axis=0), touched.argmax(axis=0), 255)
            table[:, :, -1 - arc] = table[:, ::-1, arc]
        return table


primitives_for = lru_cache(maxsize=2)(Primitives)
