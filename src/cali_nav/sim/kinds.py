"""The kinds of thing that Gazebo tells apart, and the class of each."""

import numpy as np

from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import CLASSES, IGNORE

KINDS = {
    "trail": "trail",
    "grass": "grass",
    "crown": "vegetation",
    "trunk": "vegetation",
    "bush": "vegetation",
    "rock": "obstacle",
    "log": "obstacle",
    "person": "obstacle",
    "wall": "obstacle",
    "water": "water",
    "sky": "sky",
}


def classes_of(kinds: Pixels) -> Pixels:
    table = np.full(256, IGNORE, np.uint8)
    table[: len(KINDS)] = [CLASSES.index(name) for name in KINDS.values()]
    return table.take(kinds)
