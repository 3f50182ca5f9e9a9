"""The training loop, which every method shares."""

import os
from collections.abc import Iterator

import torch
from torch import nn
from torch.utils.data import DataLoader

from cali_nav.learning import cluster
from cali_nav.learning.batches import Batch, Batches
from cali_nav.learning.iteration import Iteration, Players
from cali_nav.learning.layout import Layout
from cali_nav.learning.methods import Plan
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import Pool
from cali_nav.learning.precision import precision, spare_slow_kernels
from cali_nav.learning.recipe import Recipe
from cali_nav.parallel import cores

MAX_LOADERS = 12


class Training(nn.Module):
    """One run. Its `state_dict` is all that is needed to go on with it."""

    def __init__(
        self,
        plan: Plan,
        recipe: Recipe,
        source: Pool,
        target: Pool | None,
        start: Network | None = None,
    ) -> None:
        super().__init__()
        torch.manual_seed(recipe.seed)
        self.recipe, self._device = recipe, cluster.device()
        self.network = start or Network(recipe.network, len(source.classes), recipe.pretrained)
        self.rival = self.network.new_classifier() if plan.two_classifiers else None
        self.train().to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        spare_slow_kernels(self.network, recipe.pretrained)
        if recipe.frozen_norm and recipe.pretrained:
            # ImageNet's batch statistics carry over to unseen places better than the source's own.
            self.network.extractor.backbone.eval()
        layout = Layout.of(source, self._device)
        players = Players(recipe, self.network, self.rival, target, layout)
        self.supervision = plan.supervision(players)
        self.adaptation = nn.ModuleList(plan.steps(players))
        self.done = nn.Buffer(torch.zeros((), dtype=torch.long))
        self._batches = Batches(source, target, recipe, cluster.rank())

    def iterations(self) -> Iterator[Iteration]:
        """Runs those that are left, and gives each one when it is done."""
        for batch in self._loader():
            yield self.iterate(batch)

    def iterate(self, batch: Batch) -> Iteration:
        index, dtype = int(self.done), precision(self.recipe)
        rng = torch.Generator().manual_seed(hash((self.recipe.seed, cluster.rank(), index)))
        now = Iteration(index, index / self.recipe.steps, batch.to(self._device), rng)
        # Cached casts would outlive the weights, which move several times in an iteration.
        with torch.autocast(self._device.type, dtype, dtype != torch.float32, cache_enabled=False):
            self.supervision(now)
            for step in self.adaptation:
                if step.warms_up or now.progress >= self.recipe.warm_up:
                    step(now)
        self.done.add_(1)
        return now

    def _loader(self) -> DataLoader[Batch]:
        on_gpu = self._device.type == "cuda"
        ours = cores() // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        return DataLoader(
            self._batches,
            batch_size=None,
            sampler=range(int(self.done), self.recipe.steps),
            # Without a GPU, loaders would only take cores from the network.
            num_workers=min(max(ours - 1, 1), MAX_LOADERS) if on_gpu else 0,
            pin_memory=on_gpu,
        )
