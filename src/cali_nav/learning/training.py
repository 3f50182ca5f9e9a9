"""Supervised training on labelled source data."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cali_nav.geometry.arrays import Floats
from cali_nav.learning.batches import Batches
from cali_nav.learning.network import Network
from cali_nav.perception.classes import IGNORE
from cali_nav.progress import progress_bar

INPUT_SIZE = (320, 240)
CROP_SIZE = (256, 176)
"""The model's input, zoomed in as far as an average view: things keep their size in pixels."""


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int
    pretrained: bool = True
    batch_size: int = 16
    backbone_rate: float = 2.5e-4
    head_rate: float = 4e-3
    weight_decay: float = 0.02


def class_weights(pixel_counts: Floats) -> Tensor:
    """Classes with under a twentieth of the pixels, such as water, count up to threefold."""
    rarity = pixel_counts.sum() / 20 / np.maximum(pixel_counts, 1)
    return torch.tensor(np.sqrt(rarity).clip(1, 3), dtype=torch.float32)


def supervised_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """Weighted cross-entropy at the labels' size; zero where nothing is labelled."""
    logits = functional.interpolate(logits.contiguous(), labels.shape[1:], mode="bilinear")
    total = functional.cross_entropy(logits, labels, weights, ignore_index=IGNORE, reduction="sum")
    return total / (labels != IGNORE).sum().clamp(min=1)


def train(batches: Batches, recipe: Recipe) -> Network:
    torch.manual_seed(recipe.seed)
    rng = np.random.default_rng(recipe.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(len(batches.pixel_counts), recipe.pretrained)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if recipe.pretrained:
        # ImageNet's batch statistics carry over to unseen places better than the source's own.
        network.extractor.backbone.eval()
    weights = class_weights(batches.pixel_counts).to(device)
    optimiser = _optimiser(network, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _rate(step / recipe.steps))
    with progress_bar("Training", recipe.steps) as show:
        for step in range(recipe.steps):
            images, labels = batches.draw(rng, recipe.batch_size, CROP_SIZE)
            loss = supervised_loss(network(images.to(device)), labels.to(device), weights)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            show(step + 1, f"loss {loss.item():.3f}")
    return network.cpu().eval()


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    backbone = list(network.extractor.backbone.parameters())
    head = [weight for name, weight in network.named_parameters() if ".backbone." not in name]
    groups = [
        {"params": backbone, "lr": recipe.backbone_rate},
        {"params": head, "lr": recipe.head_rate},
    ]
    return torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)


def _rate(progress: float) -> float:
    """A short warm-up, then a cosine down to zero."""
    return min(0.1 + progress / 0.03, 1) * (1 + math.cos(math.pi * progress)) / 2
