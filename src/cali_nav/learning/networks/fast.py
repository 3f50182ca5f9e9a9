"""Our fast network: a light top-down feature pyramid."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional

from cali_nav.learning.networks.backbone import Backbone

WIDTHS = (96, 64, 32, 32)


def _layer(inputs: int, outputs: int, kernel: int = 1, groups: int = 1) -> nn.Sequential:
    """Without batch norm, whose statistics would differ between the two domains."""
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, groups=groups)
    if groups > 1:
        # Starts near the identity, so that no channel is dead from the first step.
        convolution.weight.data.mul_(0.5)[..., 1, 1] += 1
    else:
        nn.init.kaiming_normal_(convolution.weight, nonlinearity="linear")
    return nn.Sequential(convolution, nn.ReLU(inplace=True))


class Extractor(nn.Module):
    """Gives features at a quarter of the picture's size."""

    width = WIDTHS[-1]

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        self.backbone = Backbone(backbone, pretrained, stages=(1, 2, 3, 4))
        *finer, coarsest = self.backbone.widths
        self.top = _layer(coarsest, WIDTHS[0])
        self.laterals = nn.ModuleList(map(_layer, finer[::-1], WIDTHS))
        self.mixers = nn.ModuleList(
            nn.Sequential(_layer(width, width, 3, groups=width), _layer(width, narrower))
            for width, narrower in pairwise(WIDTHS)
        )

    def forward(self, images: Tensor) -> Tensor:
        *finer, coarsest = self.backbone(images)
        features = self.top(coarsest)
        for detail, lateral, mixer in zip(finer[::-1], self.laterals, self.mixers, strict=True):
            features = functional.interpolate(features, detail.shape[2:], mode="bilinear")
            features = mixer(features + lateral(detail))
        return features


def classifier(width: int, class_count: int) -> nn.Module:
    return nn.Sequential(_layer(width, width), nn.Conv2d(width, class_count, 1))
