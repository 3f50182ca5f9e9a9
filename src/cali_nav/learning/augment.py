"""Random views of a labelled picture, as other cameras would have taken it."""

import cv2
import numpy as np
from numpy.random import Generator

from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import IGNORE

Pair = tuple[Pixels, Pixels]
"""A picture and its labels."""

CLOSE_UP_SHARE = 0.2


def random_view(pair: Pair, rng: Generator, size: tuple[int, int]) -> Pair:
    """A crop of `size` (width, height).

    Trail photographs nearly all have trail at the bottom centre. Close-ups of any part of the
    frame keep the model from learning that as a rule.
    """
    image, labels = pair
    extent = np.array(labels.shape[::-1])
    zoom = rng.uniform(1.8, 4) if rng.random() < CLOSE_UP_SHARE else rng.uniform(1, 1.5)
    window = extent / zoom * rng.uniform(0.88, 1, 2)
    centre = rng.uniform(window / 2, extent - window / 2)
    angle = rng.normal(0, 0.05)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn * (window / size * (rng.choice([-1, 1]), 1))
    to_source = np.column_stack([linear, centre - linear @ size / 2])
    inverse = cv2.WARP_INVERSE_MAP
    return (
        cv2.warpAffine(
            image, to_source, size, flags=inverse | cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
        ),
        cv2.warpAffine(
            labels, to_source, size, flags=inverse | cv2.INTER_NEAREST, borderValue=IGNORE
        ),
    )


def random_exposure(image: Pixels, rng: Generator) -> Pixels:
    """Other saturation, white balance, brightness, contrast, focus and sensor noise."""
    saturation = rng.uniform(0.55, 1.35)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.025, (3, 3))
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.22))
    levels = levels * np.exp(rng.normal(0, 0.18) + rng.normal(0, 0.04, 3)) + rng.normal(0, 0.03)
    curve = (levels.clip(0, 1) * 255).astype(np.uint8)
    image = cv2.LUT(cv2.transform(image, mixing), curve[None])
    if rng.random() < 0.2:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.3))
    if rng.random() < 0.25:
        depth = int(rng.integers(4, 24))
        grain = rng.integers(0, depth, image.shape, np.uint8)
        image = cv2.addWeighted(image, 1, grain, 1, -depth / 2)
    return image
