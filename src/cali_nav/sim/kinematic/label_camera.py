"""A camera and a model in one, with their faults."""

import math

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount
from cali_nav.perception.classes import GRASS, OBSTACLE
from cali_nav.sim.kinematic.base import Base
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.kinematic.painter import Painter
from cali_nav.sim.scene import Scene

SIZE = (320, 240)
TILT_ERROR, HEIGHT_ERROR = math.radians(1.0), 0.03
EDGE_JITTER = 1.5
MISSED_SHARE = 0.02
BLOTS_PER_FRAME = 0.2
DROPPED_SHARE, OUTAGE_SHARE, OUTAGE_FRAMES = 0.1, 0.003, 8


class LabelCamera:
    def __init__(
        self, scene: Scene, mount: CameraMount, disturbances: Disturbances, rng: np.random.Generator
    ) -> None:
        self._disturbances, self._rng = disturbances, rng
        self.lens = Lens.ideal(*SIZE, mount.field_of_view)
        tilt, height = rng.uniform(-1, 1, 2) * disturbances.mount * (TILT_ERROR, HEIGHT_ERROR)
        true = {"tilt": mount.tilt + tilt, "height": mount.height * (1 + height)}
        self._painter = Painter(scene, Camera(self.lens, mount.model_copy(update=true)))
        self._pixels = np.indices(SIZE[::-1], np.float32)[::-1].transpose(1, 2, 0).copy()
        self._outage = 0

    def capture(self, base: Base, people: Floats) -> Pixels | None:
        """None for a dropped frame."""
        rng, drops, noise = self._rng, self._disturbances.drops, self._disturbances.noise
        self._outage = OUTAGE_FRAMES if rng.random() < drops * OUTAGE_SHARE else self._outage - 1
        if self._outage > 0 or rng.random() < drops * DROPPED_SHARE:
            return None
        self._painter.move_people(people)
        missed = rng.random(self._painter.solid_count) < noise * MISSED_SHARE
        labels = self._painter.paint(base.pose, base.roll, base.pitch, missed)
        return self._spoil(labels, noise) if noise else labels

    def _spoil(self, labels: Pixels, noise: float) -> Pixels:
        rng = self._rng
        for label in (OBSTACLE, GRASS):
            for x, y in rng.integers(SIZE, size=(rng.poisson(noise * BLOTS_PER_FRAME), 2)).tolist():
                cv2.circle(labels, (x, y), int(rng.integers(3, 11)), label, -1)
        jitter = cv2.resize(rng.normal(0, noise * EDGE_JITTER, (9, 12, 2)).astype(np.float32), SIZE)
        return cv2.remap(
            labels, self._pixels + jitter, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
