"""Labels and arcs drawn over a camera frame."""

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.perception.classes import Colour


def with_labels(
    rgb: Pixels | None, labels: Pixels, colours: tuple[Colour, ...], opacity: float = 0.45
) -> Pixels:
    """Without a frame, the labels alone."""
    palette = np.zeros((1, 256, 3), np.uint8)
    palette[0, : len(colours)] = colours
    painted = cv2.LUT(cv2.cvtColor(labels, cv2.COLOR_GRAY2RGB), palette)
    if rgb is None:
        return painted
    painted = cv2.resize(painted, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    blended = cv2.addWeighted(rgb, 1 - opacity, painted, opacity, 0)
    # Full colour along borders: a tint alone is hard to tell from the forest's own greens.
    borders = cv2.morphologyEx(
        cv2.cvtColor(painted, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)
    )
    return cv2.copyTo(painted, borders, blended)


def draw_arc(rgb: Pixels, camera: Camera, arc: Floats) -> None:
    """`arc` is ground points (N, 2) in the body's frame."""
    arc = arc[arc[:, 0] > camera.mount.ahead + 0.05]
    if len(arc) > 1:
        scale = np.array(rgb.shape[1::-1]) / (camera.lens.width, camera.lens.height)
        line = (np.column_stack(camera.to_pixels(*arc.T)) * scale).clip(-1e4, 1e4).astype(np.int32)
        for colour, thickness in (((20, 20, 20), 7), ((255, 255, 255), 4)):
            cv2.polylines(rgb, [line], False, colour, thickness, cv2.LINE_AA)
