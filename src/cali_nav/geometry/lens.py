"""A camera's calibration."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats


@dataclass(frozen=True)
class Lens:
    """A calibration: K, and D in OpenCV's order. Pixel centres lie on whole numbers."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        faults = {
            f"fx = {self.fx:g}": not 0 < self.fx < math.inf,
            f"fy = {self.fy:g}": not 0 < self.fy < math.inf,
            f"cx = {self.cx:g} in a width of {self.width}": not 0 < self.cx < self.width - 1,
            f"cy = {self.cy:g} in a height of {self.height}": not 0 < self.cy < self.height - 1,
            f"D = {self.distortion}": len(self.distortion) not in (0, 4, 5, 8)
            or not all(map(math.isfinite, self.distortion)),
        }
        if fault := next((text for text, found in faults.items() if found), None):
            raise InputError(f"{fault}, so the camera is not calibrated")

    @classmethod
    def ideal(cls, width: int, height: int, field_of_view: float) -> "Lens":
        focal = width / 2 / math.tan(field_of_view / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def matrix(self) -> Floats:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], float)

    def resized(self, width: int, height: int) -> "Lens":
        """The same view in a picture of another size."""
        across, down = width / self.width, height / self.height
        if abs(across / down - 1) > 0.02:
            raise InputError(
                f"The calibration is for {self.width}×{self.height}, but the images have another "
                f"aspect ratio ({width / height:.2f}). Calibrate the camera in the mode in use."
            )
        return replace(
            self,
            width=width,
            height=height,
            fx=self.fx * across,
            fy=self.fy * down,
            cx=(self.cx + 0.5) * across - 0.5,
            cy=(self.cy + 0.5) * down - 0.5,
        )

    def distort(self, right: Floats, down: Floats) -> tuple[Floats, Floats]:
        # cv2.projectPoints would do, but it always builds a Jacobian and is far slower.
        k1, k2, p1, p2, k3, k4, k5, k6 = (*self.distortion, *[0.0] * 8)[:8]
        r2 = right * right + down * down
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        cross = 2 * right * down
        return (
            right * radial + p1 * cross + p2 * (r2 + 2 * right * right),
            down * radial + p2 * cross + p1 * (r2 + 2 * down * down),
        )
