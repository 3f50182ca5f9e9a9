"""Frames with known difficulty, and stores of them."""

import numpy as np

from cali_nav.perception.classes import CLASSES, GRASS, SKY, TRAIL
from cali_nav.samples.recorder import Sighting
from cali_nav.samples.sample import Record, files_of
from cali_nav.samples.store import Store

LABELS = np.array([SKY, GRASS, TRAIL], np.uint8).repeat(20)[:, None].repeat(80, axis=1)


def picture(place):
    """Each place has its own colours."""
    rng = np.random.default_rng(place)
    patches = rng.integers(20, 200, (6, 8, 3), np.uint8).repeat(10, 0).repeat(10, 1)
    return patches + rng.integers(0, 50, (60, 80, 1), np.uint8)


def sighting(stamp, place, doubt):
    entropy = np.full((60, 80), 255 * doubt).astype(np.uint8)
    return Sighting(stamp, picture(place), LABELS, entropy, CLASSES, "hash", (1.0, 2.0, 0.5))


def record(score=0.5, stamp=0.0, **more):
    return Record(
        **{"reason": "hard", "recording": "r", "model": "hash"} | more, score=score, stamp=stamp
    )


def files(place, **more):
    return files_of(record(**more), picture(place), LABELS, CLASSES)


def store_with(root, names):
    store = Store.open_or_create(root)
    for place, name in enumerate(names):
        store.add(name, files(place, stamp=place))
    return store


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
