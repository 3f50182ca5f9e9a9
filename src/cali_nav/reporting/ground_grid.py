"""A metric grid on the ground, drawn over a camera frame."""

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.geometry.camera import Camera

LINES = 8
_SPACINGS = (0.1, 0.25, 0.5, 1.0)
_WHITE, _DARK, _RED = (255, 255, 255), (20, 20, 20), (255, 60, 60)


def with_grid(rgb: Pixels, camera: Camera, marks: Floats) -> Pixels:
    """Lines are numbered in metres ahead of the body's centre. `marks` are pixels to ring."""
    picture, scale = rgb.copy(), max(rgb.shape[1] / 640, 1)
    spacing = min(_SPACINGS, key=lambda step: abs(step - 1.2 * camera.mount.height))
    first = np.ceil(max(camera.foot[:, 0].min(), camera.mount.ahead + 0.01) / spacing)
    aheads, lefts = spacing * (first + np.arange(LINES)), spacing * np.arange(-LINES, LINES + 1)

    def draw(ahead: Floats, left: Floats) -> None:
        line = np.column_stack(camera.to_pixels(ahead, left))
        line = line[(np.abs(line) < 3 * max(rgb.shape)).all(axis=1)].round().astype(np.int32)
        for colour, thickness in ((_DARK, 3), (_WHITE, 1)):
            cv2.polylines(picture, [line], False, colour, round(thickness * scale), cv2.LINE_AA)

    for left in lefts:
        draw(np.linspace(aheads[0] - spacing, aheads[-1], 200), left)
    for ahead in aheads:
        draw(ahead, np.linspace(lefts[0], lefts[-1], 400))
    last_row = np.inf
    for ahead, column, row in zip(aheads, *camera.to_pixels(aheads, 0 * aheads), strict=True):
        if last_row - row > 16 * scale:
            last_row = row
            place = round(column + 6 * scale), round(row - 4 * scale)
            _write_outlined(picture, f"{ahead:g} m", place, scale)
    for column, row in marks.round().astype(int).tolist():
        cv2.circle(picture, (column, row), round(7 * scale), _RED, round(2 * scale), cv2.LINE_AA)
    return picture


def _write_outlined(picture: Pixels, text: str, place: tuple[int, int], scale: float) -> None:
    for colour, thickness in ((_DARK, 4), (_WHITE, 1)):
        weight = round(thickness * scale)
        cv2.putText(picture, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.5 * scale, colour, weight)
