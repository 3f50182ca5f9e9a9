"""Draws the labels that a perfect model would give."""

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Mask, Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.pose import Pose
from cali_nav.perception.classes import GRASS, OBSTACLE, SKY, TRAIL, VEGETATION, WATER
from cali_nav.sim import people
from cali_nav.sim.scene import Scene
from cali_nav.sim.scenery.growth import LOG_AXIS_HEIGHT

GROUND_CELL = 0.02
GROUND_MARGIN = 3.0
FARTHEST = 7.0
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def _solid(rings: list[tuple[float, float, float, float]]) -> Floats:
    """Points round level rings, each (x, y, radius, height). The solid is their convex hull."""
    return np.vstack(
        [np.column_stack([(x, y) + r * _RING, np.full(16, z)]) for x, y, r, z in rings]
    )


def _column(x: float, y: float, radius: float, height: float) -> Floats:
    return _solid([(x, y, radius, level) for level in np.linspace(0, 1, 4) ** 2 * height])


def _mound(x: float, y: float, radius: float, height: float) -> Floats:
    return _solid(
        [(x, y, radius * np.cos(rise), height * np.sin(rise)) for rise in (0, 0.45, 0.9, 1.4)]
    )


def _log_pieces(x1: float, y1: float, x2: float, y2: float, radius: float) -> list[Floats]:
    """In short pieces, because a solid that reaches far behind the lens is drawn wrongly."""
    joints = np.linspace((x1, y1), (x2, y2), int(np.hypot(x2 - x1, y2 - y1) / 0.5) + 2)
    levels = [(0.94 * radius, 0), (0.8 * radius, (LOG_AXIS_HEIGHT + 0.6) * radius)]
    return [
        _solid([(x, y, *level) for x, y in joints[i : i + 2] for level in levels])
        for i in range(len(joints) - 1)
    ]


class Painter:
    def __init__(self, scene: Scene, camera: Camera) -> None:
        self._camera = camera
        low, high = scene.bounds()
        self._low = low - GROUND_MARGIN
        columns, rows = ((high + GROUND_MARGIN - self._low) / GROUND_CELL).astype(int)
        self._ground = np.full((rows, columns), GRASS, np.uint8)
        for trail in scene.trails:
            width = round(trail.width / GROUND_CELL)
            cv2.polylines(self._ground, [self._cells(trail.points)], False, TRAIL, width)
        for x, y, radius in scene.water:
            cv2.fillConvexPoly(self._ground, self._cells((x, y) + radius * _RING), WATER)
        solids = [(_column(*trunk, 3), VEGETATION) for trunk in scene.trunks]
        solids += [(_mound(*bush), VEGETATION) for bush in scene.bushes]
        solids += [(_mound(*rock), OBSTACLE) for rock in scene.rocks]
        solids += [(piece, OBSTACLE) for log in scene.logs for piece in _log_pieces(*log)]
        solids += [
            (_column(*walk[:2], people.RADIUS, people.HEIGHT), OBSTACLE) for walk in scene.people
        ]
        self._solids = np.array([solid for solid, _ in solids], np.float32).reshape(-1, 64, 3)
        self._labels = np.array([label for _, label in solids], int)
        self._centres = self._solids[..., :2].mean(axis=1)
        self._radii = np.linalg.norm(self._solids[..., :2] - self._centres[:, None], axis=-1).max(1)

    @property
    def solid_count(self) -> int:
        return len(self._solids)

    def move_people(self, positions: Floats) -> None:
        if count := len(positions):
            self._solids[-count:, :, :2] += (positions - self._centres[-count:])[:, None]
            self._centres[-count:] = positions

    def paint(self, pose: Pose, roll: float, pitch: float, missed: Mask | None = None) -> Pixels:
        """`missed` leaves solids out, as a model sometimes does."""
        cos, sin = np.cos(pose.yaw), np.sin(pose.yaw)
        x, y = pose.to_local(np.zeros(2))
        to_body = np.array([[cos, sin, 0, x], [-sin, cos, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]])
        projection = self._camera.lens.matrix @ self._camera.extrinsics(roll, pitch) @ to_body
        labels = self._paint_ground(projection)
        local = pose.to_local(self._centres) - (self._camera.mount.ahead, 0)
        distances = np.hypot(*local.T)
        spread = self._camera.lens.cx / self._camera.lens.fx + 0.3
        shown = (distances - self._radii < FARTHEST) & (local[:, 0] > -self._radii)
        shown &= np.abs(local[:, 1]) < spread * (local[:, 0] + 0.1) + 2 * self._radii
        if missed is not None:
            shown &= ~missed
        order = np.flatnonzero(shown)[np.argsort(-distances[shown])]
        matrix = projection.astype(np.float32)
        points = self._solids[order] @ matrix[:, :3].T + matrix[:, 3]
        in_front = points[..., 2] > 0.01
        pixels = (16 * points[..., :2] / np.maximum(points[..., 2:], 0.01)).clip(-2e5, 2e5)
        for outline, seen, label in zip(
            pixels.astype(np.int32), in_front, self._labels[order].tolist(), strict=True
        ):
            if len(outline := outline[seen]) > 2:
                cv2.fillConvexPoly(labels, cv2.convexHull(outline), label, shift=4)
        return labels

    def _paint_ground(self, projection: Floats) -> Pixels:
        lens = self._camera.lens
        from_cells = np.array(
            [[GROUND_CELL, 0, self._low[0]], [0, GROUND_CELL, self._low[1]], [0, 0, 1]]
        )
        homography = projection[:, [0, 1, 3]] @ from_cells
        size = lens.width, lens.height
        labels = cv2.warpPerspective(
            self._ground, homography, size, flags=cv2.INTER_NEAREST, borderValue=GRASS
        )
        across, down, constant = np.linalg.inv(homography)[2]
        horizon = -(across * np.arange(lens.width) + constant) / down
        labels[np.arange(lens.height)[:, None] <= horizon] = SKY
        return labels

    def _cells(self, points: object) -> Floats:
        return np.rint((np.array(points) - self._low) / GROUND_CELL).astype(np.int32)
