"""D: tells the source domain from the target, patch by patch (Radford et al., 2015)."""

from itertools import pairwise

from torch import nn


def discriminator(inputs: int, widths: tuple[int, ...]) -> nn.Module:
    """Gives logits of "source": the paper's last sigmoid is in the loss."""
    layers: list[nn.Module] = []
    for before, after in pairwise([inputs, *widths, 1]):
        layers += [nn.Conv2d(before, after, 4, stride=2, padding=1), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers[:-1])
