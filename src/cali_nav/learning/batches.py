"""Training batches from several labelled sets."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from cali_nav.datasets.labelled import LabelledSet, Sample
from cali_nav.learning.augment import Pair, pasted, random_exposure, random_season, random_view
from cali_nav.progress import track

CACHE_BYTES = 3_000_000_000
"""Pictures are kept decoded up to this size; the rest are read again on each use."""


class Batches:
    """Draws from each set equally often, so that many renders do not drown a few photographs.

    Every file is read at once, so that a bad one is named before training starts.
    """

    def __init__(
        self, sets: Sequence[LabelledSet], classes: tuple[str, ...], longest_side: int
    ) -> None:
        self._classes, self._longest_side = classes, longest_side
        self._items = [(source, sample) for source in sets for sample in source.samples]
        weights = np.array([1 / len(source.samples) for source, _ in self._items])
        self._chances = weights / weights.sum()
        self._cache: dict[int, Pair] = {}
        self.pixel_counts = np.zeros(len(classes))
        cached_bytes = 0
        for index, item in enumerate(track(self._items, "Reading")):
            image, labels = self._load(*item)
            self.pixel_counts += np.bincount(labels.ravel(), minlength=256)[: len(classes)]
            cached_bytes += image.nbytes + labels.nbytes
            if cached_bytes < CACHE_BYTES:
                self._cache[index] = image, labels

    def draw(
        self, rng: np.random.Generator, count: int, size: tuple[int, int]
    ) -> tuple[Tensor, Tensor]:
        chosen = rng.choice(len(self._items), count, p=self._chances)
        pairs = [self._cache.get(index) or self._load(*self._items[index]) for index in chosen]
        views = [random_view(pair, rng, size) for pair in pairs]
        views = [pasted(view, views[index - 1], rng) for index, view in enumerate(views)]
        images = np.stack([random_exposure(random_season(image, rng), rng) for image, _ in views])
        return torch.from_numpy(images), torch.from_numpy(np.stack([v[1] for v in views])).long()

    def _load(self, source: LabelledSet, sample: Sample) -> Pair:
        image, labels = source.load(sample, self._classes)
        if (scale := self._longest_side / max(labels.shape)) < 1:
            size = round(labels.shape[1] * scale), round(labels.shape[0] * scale)
            image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
            labels = cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
        return image, labels
