"""The true outline of everything in a scene that must not be touched."""

from dataclasses import dataclass

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.footprint import Footprint
from cali_nav.geometry.polyline import distance_to_segments
from cali_nav.geometry.pose import Pose
from cali_nav.sim.scene import Disc, Scene

LOG_STEP = 0.02
"""Spacing (m) of the discs that stand for a log; their outline is right to a millimetre."""


@dataclass(frozen=True)
class Obstacles:
    """Every obstacle as discs on the ground."""

    centres: Floats
    radii: Floats
    kinds: tuple[str, ...]

    @classmethod
    def of(cls, scene: Scene, people: tuple[Disc, ...] = ()) -> "Obstacles":
        groups: dict[str, tuple[tuple[float, ...], ...]] = {
            "trunk": scene.trunks,
            "rock": scene.rocks,
            "bush": scene.bushes,
            "person": people,
        }
        discs = [(kind, x, y, r) for kind, items in groups.items() for x, y, r, *_ in items]
        discs += [("water", *puddle) for puddle in scene.water]
        for x1, y1, x2, y2, radius in scene.logs:
            count = int(np.hypot(x2 - x1, y2 - y1) / LOG_STEP) + 2
            discs += [("log", x, y, radius) for x, y in np.linspace((x1, y1), (x2, y2), count)]
        table = np.array([disc[1:] for disc in discs]).reshape(-1, 3)
        return cls(table[:, :2], table[:, 2], tuple(disc[0] for disc in discs))

    def nearest(self, footprint: Footprint, pose: Pose) -> tuple[float, str]:
        """The gap (m) between body and nearest obstacle, negative in a collision, and its kind."""
        if not self.kinds:
            return np.inf, ""
        at = np.array([[pose.x, pose.y, pose.yaw]])
        gaps = footprint.clearance(self.centres, at)[0] - self.radii
        return float(gaps.min()), self.kinds[gaps.argmin()]

    def gap_to(self, start: Floats, end: Floats) -> float:
        """The gap (m) between a segment and the nearest obstacle."""
        distances = distance_to_segments(self.centres, start[None], end[None])[:, 0]
        return float((distances - self.radii).min(initial=np.inf))
