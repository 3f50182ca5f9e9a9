"""Noise and strokes, from which textures are painted. Everything tiles."""

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels

LEAF = np.array([[-1, 0], [-0.5, 0.45], [0.2, 0.5], [1, 0], [0.2, -0.5], [-0.5, -0.45]])
BLADE = np.array([[-1, 0.07], [0.1, 0.12], [1, 0.25], [0.1, -0.02], [-1, -0.07]])
PEBBLE = np.array([[-1, 0.2], [-0.5, 0.8], [0.4, 0.7], [1, 0.1], [0.6, -0.7], [-0.5, -0.7]])


def noise(
    rng: np.random.Generator,
    shape: tuple[int, int],
    grain: float,
    roughness: float = 1.0,
    stretch: float = 1.0,
) -> Floats:
    """Cloudy values of mean 0 and spread 1. `grain` is the size of the largest blobs in pixels."""
    down = np.fft.fftfreq(shape[0]).astype(np.float32)[:, None] * stretch
    across = np.fft.rfftfreq(shape[1]).astype(np.float32)
    weights = (1 + (down**2 + across**2) * grain**2) ** (-1 / roughness)
    field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(shape, np.float32)) * weights, shape)
    return (field - field.mean()) / field.std()


def to_pixels(colours: Floats) -> Pixels:
    return np.ascontiguousarray(colours.clip(0, 255).astype(np.uint8))


def stamp(
    canvas: Pixels,
    rng: np.random.Generator,
    outline: Floats,
    colours: Floats,
    sizes: tuple[float, float],
    centres: Floats | None = None,
    shadow: float = 0.0,
) -> None:
    """Paints `outline` once in each colour, at random sizes and angles."""
    count, extent = len(colours), np.array(canvas.shape[1::-1])
    if centres is None:
        centres = rng.random((count, 2)) * extent
    spin = np.exp(2j * np.pi * rng.random((count, 1)))
    size = sizes[0] + (sizes[1] - sizes[0]) * rng.random((count, 1)) ** 3
    turned = (outline[:, 0] + 1j * outline[:, 1]) * spin * size
    shapes = centres[:, None] + np.stack([turned.real, turned.imag], axis=-1)
    # A stroke that crosses the border is painted again on the far side.
    wraps = ((shapes.min(1) < 0).astype(int) - (shapes.max(1) >= extent)) * extent
    for shape, colour, wrap in zip(shapes.astype(np.int32), colours.tolist(), wraps, strict=True):
        for placed in (shape, shape + wrap.astype(np.int32)) if wrap.any() else (shape,):
            if shadow:
                dark = [channel * shadow for channel in colour]
                cv2.fillConvexPoly(canvas, placed + 1, [*dark, 255])
            cv2.fillConvexPoly(canvas, placed, [*colour, 255])
