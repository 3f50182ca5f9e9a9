"""Where points of the ground appear in the picture."""

import math
from functools import lru_cache

import cv2
import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Mask, Size
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount, Polygon
from cali_nav.geometry.pose import Pose


@lru_cache(maxsize=8)
def hidden_pixels(polygons: tuple[Polygon, ...], size: Size) -> Mask | None:
    """Those that show the robot itself, by its mount's `mask`."""
    if not polygons:
        return None
    canvas = np.zeros(size[::-1], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(canvas, [(np.array(polygon) * size).round().astype(np.int32)], 1)
    # The model blurs the body's edge by a cell or two.
    return cv2.dilate(canvas, np.ones((1 + 2 * round(size[0] / 80),) * 2, np.uint8)).view(bool)


def rays_through(pixels: Floats, lens: Lens) -> Floats:
    """The (right, down) slope of the ray through each pixel (N, 2)."""
    points = pixels.astype(np.float64).reshape(-1, 1, 2)
    return cv2.undistortPoints(points, lens.matrix, np.array(lens.distortion)).reshape(-1, 2)


class Camera:
    """A lens on its mount. Ground points are (ahead, left) of the body's centre."""

    def __init__(self, lens: Lens, mount: CameraMount) -> None:
        self.lens, self.mount = lens, mount
        cos, sin = math.cos(mount.tilt), math.sin(mount.tilt)
        self._to_optical = np.array([[0, -1, 0], [-sin, 0, -cos], [cos, 0, -sin]])
        right, bottom = lens.width - 1, lens.height - 1
        corners = rays_through(np.array([[0, 0], [right, 0], [0, bottom], [right, bottom]]), lens)
        self._widest_slope = float(np.hypot(*corners.T).max())
        self.hidden = hidden_pixels(mount.mask, (lens.width, lens.height))
        foot = bottom if self.hidden is None else _row_above_the_body(self.hidden)
        foot_row = [[0, foot], [lens.cx, foot], [right, foot]]
        self.foot = self.to_ground(np.array(foot_row))
        """The nearest ground in view: left, middle and right."""
        if not np.isfinite(self.foot).all():
            raise InputError(
                "The camera sees no ground. Check camera.tilt and mask in the robot profile."
            )
        self.blind_distance = float(self.foot[:, 0].max())
        """How far ahead of the body's centre (m) the ground comes into view."""
        bearings = np.arctan2(self.foot[:, 1], self.foot[:, 0] - mount.ahead)
        self.half_view = float(np.abs(bearings).max())
        """The widest bearing (rad) from the lens at which any ground is in view."""

    def to_pixels(
        self, ahead: Floats, left: Floats, roll: float = 0, pitch: float = 0
    ) -> tuple[Floats, Floats]:
        """Column and row of ground points; far outside the picture for those not in view."""
        return self.project(homogeneous(ahead, left), roll, pitch)

    def project(
        self, points: Floats, roll: float, pitch: float, frame: Pose | None = None
    ) -> tuple[Floats, Floats]:
        """The same for `homogeneous` points, which may be relative to a `frame` in the body's."""
        homography = self._homography(roll, pitch)
        homography = homography @ frame.matrix if frame else homography
        rays = (homography.astype(points.dtype) @ points.reshape(3, -1)).reshape(points.shape)
        # In place, because a scan's arrays are most of what the planner moves through the cache.
        right, down = np.divide(rays[:2], np.maximum(rays[2], 1e-4), out=rays[:2])
        if any(self.lens.distortion):
            # Beyond the calibrated view the polynomial folds points back into the picture.
            beyond = right * right + down * down > self._widest_slope**2
            right, down = self.lens.distort(np.where(beyond, 0, right), np.where(beyond, 0, down))
            right = np.where(beyond, 1e3, right)
        right *= self.lens.fx
        right += self.lens.cx
        down *= self.lens.fy
        down += self.lens.cy
        return right, down

    def to_ground(self, pixels: Floats, roll: float = 0, pitch: float = 0) -> Floats:
        """The ground under each pixel (N, 2); NaN at and above the horizon."""
        rays = np.column_stack([rays_through(pixels, self.lens), np.ones(len(pixels))])
        ground = rays @ np.linalg.inv(self._homography(roll, pitch)).T
        return ground[:, :2] / np.where(ground[:, 2:] > 1e-9, ground[:, 2:], np.nan)

    def extrinsics(self, roll: float = 0, pitch: float = 0) -> Floats:
        """From (ahead, left, up, 1) to the optical frame. Positive pitch is nose down."""
        cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
        to_lens = [
            [cp, 0, -sp, -self.mount.ahead],
            [sp * sr, cr, cp * sr, 0],
            [sp * cr, -sr, cp * cr, -self.mount.height],
        ]
        return self._to_optical @ np.array(to_lens)

    def _homography(self, roll: float, pitch: float) -> Floats:
        return self.extrinsics(roll, pitch).take((0, 1, 3), axis=1)


def homogeneous(ahead: Floats, left: Floats) -> Floats:
    """Ground points as (3, ...), which one product carries into a picture."""
    return np.array(np.broadcast_arrays(ahead, left, np.float32(1)))


def _row_above_the_body(hidden: Mask) -> int:
    """Of the way straight ahead. Ground that a wheel or a mast hides just stays unknown."""
    third = hidden.shape[1] // 3
    heights = np.where(hidden.all(axis=0), len(hidden), hidden[::-1].argmin(axis=0))
    return max(len(hidden) - 1 - int(np.percentile(heights[third:-third], 75)), 0)
