"""Estimates the target's class shares, and holds the teacher's labels to them.

Left alone, self-training drifts until one class has swallowed its neighbours: either vegetation
takes the ground, or the ground takes the logs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cali_nav.learning import cluster, losses
from cali_nav.learning.layout import ROWS, Layout, ahead

PLACE_WEIGHT = 2.0
GROUND_ROWS = 0.25
"""Shares are held in the rows of which the source has at least this much as ground."""
GAIN = 0.2
SLACK = 0.005


class ShareKeeper(nn.Module):
    """Biases logits by class and by place in the picture."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self._layout, self._blocking = layout, ~layout.ground.view(-1, 1, 1)
        self._places = PLACE_WEIGHT * _place_evidence(layout)
        self.goals = nn.Buffer(layout.shares.new_zeros(len(layout.shares), ROWS, 1))
        self.biases = nn.Buffer(torch.zeros_like(self.goals))

    def survey(self, logits: Tensor) -> None:
        """Sets the goals from the source's model on whole frames of the target.

        Its word is taken, but for one thing. The camera drove over what lies just ahead, so a
        class that blocks is no more common there than in the source; any more is a mistake, such
        as snow taken for water. That class alone is turned down.
        """
        layout = self._layout
        front = ahead(logits)[..., ::2, ::2]
        usual = ahead(layout.shares).mean((1, 2), keepdim=True)
        excess = torch.zeros_like(usual)
        for _ in range(60 if layout.ground.any() else 0):
            found = losses.one_hot(front - excess).mean((0, 2, 3)).view_as(usual)
            step = ((found + 1e-3) / (usual + SLACK)).log().clamp(-1, 1)
            excess = (excess + 0.3 * step).clamp(min=0) * self._blocking
        ground = layout.ground_by_row
        self.biases.copy_(-excess * ground / ground.max().clamp(min=1e-6))
        self.goals.copy_(_by_row(_biased(logits, self.biases)))

    def forward(self, logits: Tensor) -> Tensor:
        """The biased logits. Each call also moves the biases towards the goals."""
        logits = _biased(logits, self.biases + self._places)
        found = _by_row(logits)
        cluster.average([found])
        held = self._blocking & (self._layout.ground_by_row > GROUND_ROWS)
        self.biases.add_(held * GAIN * (self.goals - found) / (self.goals + 0.05)).clamp_(-20, 4)
        return logits


def _place_evidence(layout: Layout) -> Tensor:
    """Which kind of ground a place speaks for: a trail runs ahead, with grass beside it.

    It averages zero along each row, so it makes no row more drivable.
    """
    shares, ground = layout.shares, layout.ground.view(-1, 1, 1)
    lift = ((shares + 0.02) / (shares.mean((1, 2), keepdim=True) + 0.02)).log()
    weights = shares * ground
    mean = (lift * weights).sum((0, 2), keepdim=True) / (weights.sum((0, 2), keepdim=True) + 1e-9)
    return (lift - mean) * ground


def _biased(logits: Tensor, biases: Tensor) -> Tensor:
    return logits + functional.interpolate(biases[None], logits.shape[2:], mode="bilinear")


def _by_row(logits: Tensor) -> Tensor:
    return functional.adaptive_avg_pool2d(losses.one_hot(logits).mean(0), (ROWS, 1))
