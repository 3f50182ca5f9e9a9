"""How much a frame's labels would teach, judged from the prediction alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.perception.resizing import shrink
from cali_nav.samples.settings import Score

GRID = (80, 60)
THUMBNAIL = (8, 6)
REGION = 7
"""The side, in cells of the grid, of the squares whose impurity counts."""

_down = np.linspace(0, 1, GRID[1], dtype=np.float32)[:, None]
_across = np.linspace(0, 1, GRID[0], dtype=np.float32)
_AHEAD = 0.2 + np.clip(_down / 0.6, 0, 1) ** 2 * (1 - 2 * (_across - 0.5) ** 2)
"""A mistake on the ground ahead steers the robot; one in the canopy does not."""


@dataclass(frozen=True)
class Impression:
    """What is needed to choose among frames, without keeping them."""

    entropy: float
    """The paper's (1): the plain mean, from 0 to 1."""
    doubts: Floats
    """Weighted doubt, summed over the pixels given to each class."""
    class_shares: Floats
    sharpness: float
    looks: Floats
    """Frames that look alike lie close together in these numbers."""


def impression_of(rgb: Pixels, labels: Pixels, entropy: Pixels, class_count: int) -> Impression:
    cells = cv2.resize(labels, GRID, interpolation=cv2.INTER_NEAREST_EXACT)
    doubt = shrink(entropy, GRID) / np.float32(255)
    planes = (cells == np.arange(class_count)[:, None, None]).astype(np.float32)
    # Region impurity (Xie et al., RIPU, CVPR 2022) also finds borders that are drawn confidently.
    nearby = np.array([cv2.blur(plane, (REGION, REGION)) for plane in planes])
    impurity = -(nearby * np.log(np.abs(nearby) + 1e-6)).sum(axis=0) / np.log(class_count)
    weighted = _AHEAD / _AHEAD.sum() * (doubt + impurity.clip(0)) / 2
    small = shrink(rgb, (160, 120))
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    thumbnail = cv2.resize(small, THUMBNAIL, interpolation=cv2.INTER_AREA)
    colours = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2LAB)
    layout = [cv2.resize(plane, THUMBNAIL, interpolation=cv2.INTER_AREA) for plane in planes]
    looks = [(colours / np.array([100, 20, 20], np.float32)).ravel(), np.ravel(layout)]
    return Impression(
        entropy=float(doubt.mean()),
        doubts=(planes * weighted).sum(axis=(1, 2)),
        class_shares=planes.mean(axis=(1, 2)),
        sharpness=float(cv2.Laplacian(grey, cv2.CV_32F).std() / (grey.std() + 1)),
        looks=np.concatenate(looks) / np.float32(np.sqrt(np.prod(THUMBNAIL))),
    )


def scores_of(impressions: list[Impression], score: Score) -> Floats:
    """From 0 up. Which classes are rare is judged from these frames."""
    if score == "entropy":
        return np.array([each.entropy for each in impressions])
    shares = np.mean([each.class_shares for each in impressions], axis=0)
    rarity = (1 / (len(shares) * shares + 1e-6)).clip(1, 9) ** 0.5
    return np.array([each.doubts for each in impressions]) @ rarity
