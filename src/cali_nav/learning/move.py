"""One player's move: an optimiser step on some of the weights, and on no others."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from cali_nav.learning import cluster
from cali_nav.learning.precision import precision
from cali_nav.learning.recipe import Recipe


class Move(nn.Module):
    """Each has its own optimiser, as in the paper, so one game's momentum stays out of another."""

    def __init__(self, optimiser: torch.optim.Optimizer, recipe: Recipe) -> None:
        super().__init__()
        self._optimiser = optimiser
        self._rates = [group["lr"] for group in optimiser.param_groups]
        self._weights = [weight for group in optimiser.param_groups for weight in group["params"]]
        self._decay = _poly if recipe.optimiser == "sgd" else _cosine
        self._scaler = torch.GradScaler(enabled=precision(recipe) == torch.float16)

    @classmethod
    def of(
        cls, parts: Sequence[nn.Module], recipe: Recipe, rate: float, decay: float = 0
    ) -> "Move":
        """On parts of the segmentation network, at `rate` times the recipe's learning rates."""
        backbone: list[Tensor] = []
        head: list[Tensor] = []
        for part in parts:
            for name, weight in part.named_parameters():
                if weight.requires_grad:
                    (backbone if name.startswith("backbone.") else head).append(weight)
        groups = [
            {"params": weights, "lr": rate * base}
            for weights, base in ((backbone, recipe.backbone_rate), (head, recipe.head_rate))
            if weights
        ]
        if recipe.optimiser == "sgd":
            return cls(torch.optim.SGD(groups, momentum=0.9, weight_decay=decay), recipe)
        return cls(torch.optim.AdamW(groups, weight_decay=decay, fused=True), recipe)

    def forward(self, loss: Tensor, progress: float) -> Tensor:
        """Lowers `loss`, and gives its value."""
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * self._decay(progress)
        with torch.autocast(loss.device.type, enabled=False):
            self._scaler.scale(loss).backward(inputs=self._weights)
        cluster.average([weight.grad for weight in self._weights if weight.grad is not None])
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._optimiser.zero_grad()
        return loss.detach()

    def get_extra_state(self) -> Any:
        return self._optimiser.state_dict(), self._scaler.state_dict()

    def set_extra_state(self, state: Any) -> None:
        self._optimiser.load_state_dict(state[0])
        self._scaler.load_state_dict(state[1])


def _cosine(progress: float) -> float:
    return min(0.1 + progress / 0.03, 1) * (1 + math.cos(math.pi * progress)) / 2


def _poly(progress: float) -> float:
    return (1 - progress) ** 0.9
