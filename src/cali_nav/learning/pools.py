"""The frames that training draws from. Every file is read at once, so a bad one is named early."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from cali_nav.datasets.labelled import LabelledSet, Sample, resized_labels
from cali_nav.datasets.recordings import Frame
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.learning.augment import Pair
from cali_nav.perception.classes import IGNORE
from cali_nav.perception.resizing import shrink
from cali_nav.progress import track

CACHE_BYTES = 2_000_000_000
"""Of each pool, this much is kept decoded; the rest is read again on each use."""
RECORDING_FRAMES = 1000
"""A longer video or bag is thinned evenly, to between this many frames and twice as many."""
LAYOUT_SIZE = (64, 48)


class Pool:
    """Draws from each part equally often, so that many renders do not drown a few photographs."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self.classes = classes
        self.layout = np.zeros((len(classes), *LAYOUT_SIZE[::-1]), np.float32)
        """How often each class is drawn at each place in the picture."""
        self.contents: list[dict[str, str | int]] = []
        self.digest = hashlib.sha256()
        self._parts: list[list[Pair | Callable[[], Pair]]] = []
        self._amounts: list[Floats] = []
        """For each part, the share of each class in each frame."""
        self._cached_bytes = 0

    def add(self, title: str, readers: Sequence[Callable[[], Pair]]) -> None:
        part: list[Pair | Callable[[], Pair]] = []
        amounts = []
        for read in track(readers, f"Reading {title}"):
            image, labels = pair = read()
            classes = np.arange(len(self.layout))[:, None, None]
            places = resized_labels(labels, LAYOUT_SIZE) == classes
            self.layout += places / len(readers)
            amounts.append(places.mean(axis=(1, 2)))
            self.digest.update(image[::8, ::8].tobytes() + labels[::8, ::8].tobytes())
            self._cached_bytes += image.nbytes + labels.nbytes
            part.append(pair if self._cached_bytes < CACHE_BYTES else read)
        self._parts.append(part)
        self._amounts.append(np.transpose(amounts))
        self.contents.append({"name": title, "frames": len(part)})

    def draw(self, rng: Generator, count: int, seeking: float = 0) -> list[Pair]:
        """A share `seeking` is chosen for showing much of a class, any as likely as another."""
        chosen = []
        for which in rng.integers(len(self._parts), size=count):
            part, amounts = self._parts[which], self._amounts[which]
            if amounts.any() and rng.random() < seeking:
                weights = rng.choice(amounts[amounts.any(axis=1)])
                chosen.append(part[rng.choice(len(part), p=weights / weights.sum())])
            else:
                chosen.append(part[rng.integers(len(part))])
        return [entry() if callable(entry) else entry for entry in chosen]

    def whole_frames(self, count: int, size: tuple[int, int]) -> Pair:
        """Always the same ones, stacked, as a model of that input size would be given them."""
        pairs = self.draw(np.random.default_rng(0), count)
        images = np.stack([shrink(image, size) for image, _ in pairs])
        return images, np.stack([resized_labels(labels, size) for _, labels in pairs])


def labelled_pool(sets: Sequence[LabelledSet], classes: tuple[str, ...], side: int) -> Pool:
    """No picture is kept longer than `side` pixels."""
    pool = Pool(classes)
    for data in sets:
        pool.add(data.name, [partial(_labelled, data, s, classes, side) for s in data.samples])
    if not pool.layout.any():
        raise InputError(f"No pixel is labelled in {', '.join(data.name for data in sets)}.")
    return pool


def unlabelled_pool(targets: Sequence[tuple[str, Iterable[Frame]]], side: int) -> Pool:
    pool = Pool(())
    for title, frames in targets:
        if not (readers := _readers(frames, side)):
            raise InputError(f"{title} holds no frames.")
        pool.add(title, readers)
    return pool


def _readers(frames: Iterable[Frame], side: int) -> list[Callable[[], Pair]]:
    readers: list[Callable[[], Pair]] = []
    stride = 1
    for index, frame in enumerate(frames):
        if frame.stamp is None:
            readers.append(partial(_unlabelled, frame.read, side))
        elif index % stride == 0:
            # A recording cannot be read again in any order, so its frames are kept.
            try:
                readers.append(partial(_unlabelled, _fitted(frame.read(), side).view, side))
            except InputError as error:
                # Unlike a bad file, it is not the user's to take out.
                print(f"A frame is left out: {error}", file=sys.stderr)
            if len(readers) == 2 * RECORDING_FRAMES:
                readers, stride = readers[::2], 2 * stride
    return readers


def _labelled(data: LabelledSet, sample: Sample, classes: tuple[str, ...], side: int) -> Pair:
    image, labels = data.load(sample, classes)
    image = _fitted(image, side)
    return image, resized_labels(labels, (image.shape[1], image.shape[0]))


def _unlabelled(read: Callable[[], Pixels], side: int) -> Pair:
    image = _fitted(read(), side)
    return image, np.full(image.shape[:2], IGNORE, np.uint8)


def _fitted(image: Pixels, side: int) -> Pixels:
    if (scale := side / max(image.shape)) >= 1:
        return image
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
