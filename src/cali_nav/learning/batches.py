"""The batch of each iteration. It depends on the seed and the iteration alone, so runs resume."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from cali_nav.geometry.arrays import Pixels
from cali_nav.learning import augment
from cali_nav.learning.pools import Pool
from cali_nav.learning.recipe import Recipe

SEEKING_SHARE = 0.3
"""Of the source frames, this share is chosen by class, so that rare ones are seen often."""


class Batch(NamedTuple):
    """Pictures are uint8 (batch, height, width, 3). Without a target, its parts are empty."""

    source: Tensor
    labels: Tensor
    target: Tensor
    recoloured_target: Tensor
    target_labels: Tensor
    """All ignored, unless the target is an old place that is being replayed."""

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device, non_blocking=True) for part in self))


class Batches(Dataset[Batch]):
    def __init__(self, source: Pool, target: Pool | None, recipe: Recipe, rank: int = 0) -> None:
        self._source, self._target, self._recipe, self._rank = source, target, recipe, rank

    def __getitem__(self, step: int) -> Batch:
        recipe = self._recipe
        # Two streams, so that every method sees the same source views.
        rng, target_rng = np.random.default_rng([recipe.seed, self._rank, step]).spawn(2)
        pairs = self._source.draw(rng, recipe.batch_size, SEEKING_SHARE)
        views = [augment.random_view(pair, rng, recipe.crop_size) for pair in pairs]
        frames = self._target.draw(target_rng, recipe.batch_size) if self._target else []
        if recipe.recolour:
            views = [augment.pasted(view, views[i - 1], rng) for i, view in enumerate(views)]
        # A teacher cannot tell what a close-up shows in a place that is new to it.
        close_ups = augment.CLOSE_UP_SHARE if self._target and self._target.classes else 0
        others = [augment.random_view(f, target_rng, recipe.crop_size, close_ups) for f in frames]
        targets = [image for image, _ in others]
        return Batch(
            _stacked(self._recoloured([image for image, _ in views], rng)),
            _stacked([labels for _, labels in views]),
            _stacked(targets),
            _stacked(self._recoloured(targets, target_rng)),
            _stacked([labels for _, labels in others]),
        )

    def _recoloured(self, images: list[Pixels], rng: Generator) -> list[Pixels]:
        if not self._recipe.recolour:
            return images
        return [augment.random_exposure(augment.random_season(image, rng), rng) for image in images]


def _stacked(pictures: Sequence[Pixels]) -> Tensor:
    return torch.from_numpy(np.array(pictures, np.uint8))
