"""From labels to costs: the Scaled Euclidean Distance Field of Chen et al., equations 22 to 25.

In a cost image 0 is free, exactly 1 is a blocking class, and NaN is unknown.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from cali_nav.declarations import unknown_name
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Mask, Pixels
from cali_nav.perception.resizing import shrink
from cali_nav.perception.settings import DEFAULT_COSTS, CostSettings

BLOCKED = 1.0
FIELD_WIDTH = 128
_SQUARE = np.ones((3, 3), np.uint8)
MOST_NEARNESS = 0.95
"""Nearness stays below 1, so that it is never mistaken for an obstacle."""


@dataclass(frozen=True)
class Costs:
    image: Floats
    """Class costs, raised near obstacles."""
    terrain: Floats
    """Class costs alone. They belong to the ground, where nearness belongs to one view of it."""


def check_class_names(known: Collection[str], settings: CostSettings) -> None:
    """A misspelt name must not leave a class drivable that the user meant to block."""
    if strays := sorted(settings.class_costs.keys() - {*known, *DEFAULT_COSTS}):
        raise InputError("class_costs has the " + unknown_name("class", strays[0], sorted(known)))


def cost_table(classes: tuple[str, ...], settings: CostSettings) -> Floats:
    """The cost of each of the 256 label ids."""
    table = np.full(256, np.nan, np.float32)
    table[: len(classes)] = [settings.class_costs.get(name, BLOCKED) for name in classes]
    return table


def drivable(classes: tuple[str, ...]) -> Mask:
    """Which classes do not block by default."""
    return cost_table(classes, CostSettings())[: len(classes)] < BLOCKED


def build_costs(
    labels: Pixels,
    confidence: Pixels | None,
    classes: tuple[str, ...],
    settings: CostSettings,
    hidden: Mask | None = None,
) -> Costs:
    """`hidden` marks the robot's own body, which is neither obstacle nor ground."""
    terrain = cv2.LUT(labels, cost_table(classes, settings))
    if hidden is not None:
        terrain[hidden] = np.nan
    blocked = terrain == BLOCKED
    if settings.sedf == "paper":
        return Costs(_nearness(blocked.view(np.uint8), settings), terrain)
    _remove_specks(terrain, blocked, settings)
    least = math.ceil(255 * settings.min_confidence)
    if confidence is not None and confidence.min() < least:
        # Doubt can take ground away, but cannot take an obstacle away.
        terrain[(confidence < least) & ~blocked] = np.nan
    # The field is smooth, and only ranks arcs, so a coarse one will do. The veto reads `terrain`.
    coarse = blocked.view(np.uint8) * np.uint8(255)
    while coarse.shape[1] > FIELD_WIDTH:
        coarse = shrink(coarse, (coarse.shape[1] // 2, -(-coarse.shape[0] // 2)))
    nearness = cv2.resize(_nearness(coarse, settings), blocked.shape[::-1])
    return Costs(np.maximum(terrain, nearness, out=nearness), terrain)


def _remove_specks(terrain: Floats, blocked: Mask, settings: CostSettings) -> None:
    """A blade of grass, labelled as a bush, would close a metre of trail. By default a speck is
    under 8 by 8 pixels: 2 cm where a small robot's ground comes into view."""
    height, width = blocked.shape
    outlines, _ = cv2.findContours(
        blocked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    for x, y, across, down in map(cv2.boundingRect, outlines):
        # One that touches the border may be the tip of something large.
        inside = x > 0 and y > 0 and x + across < width and y + down < height
        if inside and across * down < settings.speck * blocked.size:
            around = np.s_[y - 1 : y + down + 1, x - 1 : x + across + 1]
            # Its border is ground, and the speck takes the worst of that.
            box = np.s_[y : y + down, x : x + across]
            terrain[box], blocked[box] = terrain[around][~blocked[around]].max(), False


def _nearness(blocked: Pixels, settings: CostSettings) -> Floats:
    """Highest on the near edges (22), and zero from α times the largest distance on (23, 24)."""
    off_edges = (blocked == 0) | (cv2.erode(blocked, _SQUARE) > 0)
    off_edges[: round(settings.near_row * len(blocked))] = True
    if settings.alpha == 0 or off_edges.all():
        return np.zeros(blocked.shape, np.float32)
    distance = cv2.distanceTransform(off_edges.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    reach = settings.alpha * max(float(distance.max()), 1)
    # The paper's (25) is the distance itself, which would draw the robot towards obstacles.
    return np.maximum(MOST_NEARNESS - MOST_NEARNESS / reach * distance, 0)
