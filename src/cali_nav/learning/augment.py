"""Random views of a labelled picture, as other cameras would have taken it."""

import cv2
import numpy as np
from numpy.random import Generator

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.perception.classes import IGNORE

Pair = tuple[Pixels, Pixels]
"""A picture and its labels."""

CLOSE_UP_SHARE = 0.25
SEASON_SHARE = 0.3
PASTE_SHARE = 0.4


def random_view(
    pair: Pair, rng: Generator, size: tuple[int, int], close_ups: float = CLOSE_UP_SHARE
) -> Pair:
    """A crop of `size` (width, height).

    Trail photographs nearly all have trail at the bottom centre. Close-ups of any part of the
    frame keep the model from learning that as a rule.
    """
    image, labels = pair
    extent = np.array(labels.shape[::-1])
    if rng.random() < close_ups:
        # Of any shape, and of any class as likely as another.
        window = extent / (1.7 * 3.5 ** rng.random())
        window[0] = min(window[1] * rng.uniform(1.1, 2), extent[0])
        centre = _place_of_a_class(labels, rng).clip(window / 2, extent - window / 2)
    else:
        window = extent / rng.uniform(1, 1.5) * rng.uniform((0.8, 0.88), 1)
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


def _place_of_a_class(labels: Pixels, rng: Generator) -> Floats:
    coarse = labels[::8, ::8]
    places = np.argwhere(coarse == rng.choice(np.unique(coarse)))
    return 8.0 * rng.choice(places)[::-1]


def random_season(image: Pixels, rng: Generator) -> Pixels:
    """Greens turn towards yellow and brown. Greys, blues and browns stay as they are."""
    if rng.random() >= SEASON_SHARE:
        return image
    red, green, blue = cv2.split(image)
    greenness, amount = cv2.subtract(green, red), rng.uniform(0.5, 1.6)
    red = cv2.addWeighted(red, 1, greenness, amount, 0)
    return cv2.merge([red, cv2.addWeighted(green, 1, greenness, -0.4 * amount, 0), blue])


def pasted(pair: Pair, other: Pair, rng: Generator) -> Pair:
    """A piece of another view at a random place, so that where a thing lies does not name it."""
    if rng.random() >= PASTE_SHARE:
        return pair
    extent = np.array(pair[1].shape)
    size = (extent * rng.uniform(0.3, 0.75, 2)).astype(int)
    source, target = (
        tuple(map(slice, at, at + size)) for at in rng.integers(extent - size, size=(2, 2))
    )
    image, labels = pair[0].copy(), pair[1].copy()
    image[target], labels[target] = other[0][source], other[1][source]
    return image, labels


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
