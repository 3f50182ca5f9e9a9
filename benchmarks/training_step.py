"""Times our CALI iteration beside a literal transcription of the paper's Algorithm 4.1."""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from cali_nav.datasets.recognise import open_labelled
from cali_nav.learning import cluster, losses
from cali_nav.learning.batches import Batch, Batches
from cali_nav.learning.methods import PLANS
from cali_nav.learning.networks.discriminator import discriminator
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import labelled_pool
from cali_nav.learning.precision import precision
from cali_nav.learning.recipe import Recipe
from cali_nav.learning.training import Training
from cali_nav.perception.classes import IGNORE
from cali_nav.tuning import keep_freed_memory, use_one_opencv_thread

ROUNDS = 12


class Literal:
    """Each min and max of the algorithm evaluates its objective afresh, as it is written."""

    def __init__(self, recipe: Recipe, class_count: int, dtype: torch.dtype) -> None:
        network = Network(recipe.network, class_count, recipe.pretrained)
        self.g, self.c1, self.c2 = network.extractor, network.classifier, network.new_classifier()
        self.d = discriminator(self.g.width, recipe.discriminator)
        self.g.backbone.eval()
        self._optimisers = {
            part: torch.optim.AdamW(part.to(cluster.device()).parameters(), 1e-5)
            for part in (self.g, self.c1, self.c2, self.d)
        }
        self._dtype, self._iteration = dtype, 0

    def iterate(self, batch: Batch) -> None:
        batch, self._iteration = batch.to(cluster.device()), self._iteration + 1
        self._minimise(lambda: self._segmentation(batch), self.g, self.c1, self.c2)
        weights = self.c1.parameters(), self.c2.parameters()
        self._minimise(partial(losses.weight_similarity, *weights), self.c1, self.c2)
        if self._iteration % 2:
            self._minimise(lambda: self._domain_value(batch), self.g)
            self._minimise(lambda: -self._domain_value(batch), self.d)
        else:
            self._minimise(lambda: self._class_value(batch), self.g)
            self._minimise(lambda: -self._class_value(batch), self.c1, self.c2)

    def _minimise(self, objective: Callable[[], Tensor], *players: nn.Module) -> None:
        with torch.autocast(cluster.device().type, self._dtype, self._dtype != torch.float32):
            loss = objective()
        for optimiser in self._optimisers.values():
            optimiser.zero_grad()
        loss.backward()
        for player in players:
            self._optimisers[player].step()

    def _predictions(self, images: Tensor) -> list[Tensor]:
        features, size = self.g(images), images.shape[1:3]
        return [
            functional.interpolate(c(features), size, mode="bilinear") for c in (self.c1, self.c2)
        ]

    def _segmentation(self, batch: Batch) -> Tensor:
        first, second = (
            functional.cross_entropy(logits, batch.labels.long(), ignore_index=IGNORE)
            for logits in self._predictions(batch.source)
        )
        return (first + second) / 2

    def _domain_value(self, batch: Batch) -> Tensor:
        source, target = (self.d(self.g(images)) for images in (batch.source, batch.target))
        return -losses.domain_loss(source, True) - losses.domain_loss(target, False)

    def _class_value(self, batch: Batch) -> Tensor:
        return losses.discrepancy(*self._predictions(batch.target))


def seconds_for(work: Callable[[], object]) -> float:
    """The mean of two calls, which hold one of each game."""
    began = time.perf_counter()
    work(), work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return (time.perf_counter() - began) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a labelled set, which serves as both domains")
    keep_freed_memory()
    use_one_opencv_thread()
    data, recipe = open_labelled(parser.parse_args().data), Recipe(warm_up=0, interval=1)
    pool, count = labelled_pool([data], data.classes, recipe.kept_side), len(data.classes)
    batches, steps = Batches(pool, pool, recipe), iter(range(recipe.steps))
    contenders: dict[str, Callable[[], object]] = {"Making a batch": lambda: batches[next(steps)]}
    for mixed in (False, None):
        chosen = recipe.changed({"mixed_precision": mixed})
        dtype, ours = precision(chosen), Training(PLANS["cali"], chosen, pool, pool)
        contenders[f"Ours, {dtype}"] = partial(ours.iterate, batches[0])
        contenders[f"Literal, {dtype}"] = partial(Literal(chosen, count, dtype).iterate, batches[0])
    # In turns, so that a drift in the machine's speed falls on all alike.
    rounds = [[seconds_for(work) for work in contenders.values()] for _ in range(ROUNDS)]
    for title, times in zip(contenders, zip(*rounds[2:], strict=True), strict=True):
        print(f"{title:28}{1000 * statistics.median(times):6.0f} ms")


if __name__ == "__main__":
    main()
