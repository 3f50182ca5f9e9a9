"""What the steps of every method share: the players, and one iteration's workings."""

from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor, nn

from cali_nav.learning import losses
from cali_nav.learning.batches import Batch
from cali_nav.learning.layout import Layout
from cali_nav.learning.networks.network import Network
from cali_nav.learning.pools import Pool
from cali_nav.learning.recipe import Recipe


@dataclass(frozen=True)
class Players:
    recipe: Recipe
    network: Network
    """G and C1: what is exported."""
    rival: nn.Module | None
    """C2, in the methods that have it."""
    target: Pool | None
    layout: Layout

    @property
    def classifiers(self) -> list[nn.Module]:
        return [self.network.classifier, *([self.rival] if self.rival is not None else [])]

    @cached_property
    def _class_weights(self) -> Tensor:
        return losses.class_weights(self.layout.shares.sum((1, 2)))

    def label_loss(self, logits: Tensor, shares: Tensor) -> Tensor:
        loss = losses.focal_rmi if self.recipe.loss == "focal-rmi" else losses.cross_entropy
        return loss(logits, shares, self._class_weights)


@dataclass
class Iteration:
    """A batch, and what earlier steps worked out from it, so that later ones need not."""

    index: int
    progress: float
    batch: Batch
    rng: torch.Generator
    figures: dict[str, Tensor] = field(default_factory=dict)
    source_features: Tensor = field(init=False)
    source_logits: Tensor = field(init=False)
    source_shares: Tensor = field(init=False)
    target_logits: Tensor = field(init=False)
    guesses: Tensor = field(init=False)
    class_shares: Tensor = field(init=False)


class Step(nn.Module):
    """Called with each iteration. Its state, optimisers included, goes into checkpoints."""

    warms_up = False
    """Runs from the first iteration, not only once adaptation has started."""

    def __init__(self, players: Players) -> None:
        super().__init__()
        self.players, self.recipe = players, players.recipe
