"""Where points of the ground appear in the picture."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from cali_nav.declarations import Declared, number
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Mask

Share = Annotated[float, Field(ge=0, le=1)]
Polygon = Annotated[tuple[tuple[Share, Share], ...], Field(min_length=3, max_length=200)]


class CameraMount(Declared):
    ahead: float = number(..., -3, 3, "m", "How far ahead of the body's centre the lens is.")
    height: float = number(..., 0.03, 3, "m", "Height of the lens above the ground.")
    tilt: float = number(..., -0.3, 1.3, "rad", "How far below the horizon the camera looks.")
    field_of_view: float = number(..., 0.3, 2.6, "rad", "Horizontal view, for the simulator.")
    mask: tuple[Polygon, ...] = Field(
        default=(),
        max_length=20,
        description="Polygons round the robot's own body, of [x, y] from 0 to 1 across and down.",
    )

    def hidden(self, size: tuple[int, int]) -> Mask | None:
        """The pixels of a picture of `size` (width, height) that show the robot itself."""
        return _painted(self.mask, size) if self.mask else None


@lru_cache(maxsize=8)
def _painted(polygons: tuple[Polygon, ...], size: tuple[int, int]) -> Mask:
    canvas = np.zeros(size[::-1], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(canvas, [(np.array(polygon) * size).round().astype(np.int32)], 1)
    # The model blurs the body's edge by a cell or two.
    return cv2.dilate(canvas, np.ones((1 + 2 * round(size[0] / 80),) * 2, np.uint8)).view(bool)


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
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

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

    def rays(self, pixels: Floats) -> Floats:
        """The (right, down) slope of the ray through each pixel (N, 2)."""
        points = pixels.astype(np.float64).reshape(-1, 1, 2)
        return cv2.undistortPoints(points, self.matrix, np.array(self.distortion)).reshape(-1, 2)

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


class Camera:
    """A lens on its mount. Ground points are (ahead, left) of the body's centre."""

    def __init__(self, lens: Lens, mount: CameraMount) -> None:
        self.lens, self.mount = lens, mount
        right, bottom = lens.width - 1, lens.height - 1
        corners = lens.rays(np.array([[0, 0], [right, 0], [0, bottom], [right, bottom]]))
        self._widest_slope = float(np.hypot(*corners.T).max())
        self.hidden = mount.hidden((lens.width, lens.height))
        foot = bottom if self.hidden is None else _row_above_the_body(self.hidden)
        foot_row = [[0, foot], [lens.cx, foot], [right, foot]]
        self.foot = self.to_ground(np.array(foot_row))
        """The nearest ground in view: left, middle and right."""
        if not np.isfinite(self.foot).all():
            raise InputError(
                "The camera sees no ground. Check camera.tilt and mask in the robot profile."
            )

    @property
    def blind_distance(self) -> float:
        """How far ahead of the body's centre (m) the ground comes into view."""
        return float(self.foot[:, 0].max())

    @property
    def half_view(self) -> float:
        """The widest bearing (rad) from the lens at which any ground is in view."""
        return float(np.abs(np.arctan2(self.foot[:, 1], self.foot[:, 0] - self.mount.ahead)).max())

    def to_pixels(
        self, ahead: Floats, left: Floats, roll: float = 0, pitch: float = 0
    ) -> tuple[Floats, Floats]:
        """Column and row of ground points; far outside the picture for those not in view."""
        right, down, depth = (
            x * ahead + y * left + one for x, y, one in self._homography(roll, pitch).tolist()
        )
        inverse_depth = 1 / np.maximum(depth, 1e-4)
        right, down = right * inverse_depth, down * inverse_depth
        if any(self.lens.distortion):
            # Beyond the calibrated view the polynomial folds points back into the picture.
            beyond = np.hypot(right, down) > self._widest_slope
            right, down = self.lens.distort(np.where(beyond, 0, right), np.where(beyond, 0, down))
            right = np.where(beyond, 1e3, right)
        return right * self.lens.fx + self.lens.cx, down * self.lens.fy + self.lens.cy

    def to_ground(self, pixels: Floats, roll: float = 0, pitch: float = 0) -> Floats:
        """The ground under each pixel (N, 2); NaN at and above the horizon."""
        rays = np.column_stack([self.lens.rays(pixels), np.ones(len(pixels))])
        ground = rays @ np.linalg.inv(self._homography(roll, pitch)).T
        return ground[:, :2] / np.where(ground[:, 2:] > 1e-9, ground[:, 2:], np.nan)

    def extrinsics(self, roll: float = 0, pitch: float = 0) -> Floats:
        """From (ahead, left, up, 1) to the optical frame. Positive pitch is nose down."""
        body = _about_y(pitch) @ _about_x(roll)
        lens = body @ (self.mount.ahead, 0, self.mount.height)
        optical = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])
        return optical @ (body @ _about_y(self.mount.tilt)).T @ np.column_stack([np.eye(3), -lens])

    def _homography(self, roll: float, pitch: float) -> Floats:
        return self.extrinsics(roll, pitch)[:, [0, 1, 3]]


def _row_above_the_body(hidden: Mask) -> int:
    """Of the way straight ahead. Ground that a wheel or a mast hides just stays unknown."""
    third = hidden.shape[1] // 3
    heights = np.where(hidden.all(axis=0), len(hidden), hidden[::-1].argmin(axis=0))
    return max(len(hidden) - 1 - int(np.percentile(heights[third:-third], 75)), 0)


def _about_x(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


def _about_y(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
