"""The papers' networks: DeepLab-v2 (Chen et al., 2017) and DeepLab-v3+ (Chen et al., 2018)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cali_nav.learning.networks.backbone import Backbone


class V2Extractor(nn.Module):
    """The dilated backbone alone, at an eighth of the picture's size."""

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        self.backbone = Backbone(backbone, pretrained, stages=(4,), output_stride=8)
        (self.width,) = self.backbone.widths

    def forward(self, images: Tensor) -> Tensor:
        return self.backbone(images)[0]


class V2Classifier(nn.Module):
    """Atrous spatial pyramid pooling: the sum of four dilated classifiers."""

    def __init__(self, width: int, class_count: int) -> None:
        super().__init__()
        self.branches = nn.ModuleList(
            nn.Conv2d(width, class_count, 3, padding=rate, dilation=rate)
            for rate in (6, 12, 18, 24)
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.stack([branch(features) for branch in self.branches]).sum(0)


def _layer(inputs: int, outputs: int, kernel: int = 1, rate: int = 1) -> nn.Sequential:
    """Group norm stands in for batch norm, which fails on the papers' batches of one and two."""
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=rate * (kernel // 2), dilation=rate)
    return nn.Sequential(convolution, nn.GroupNorm(8, outputs), nn.ReLU(inplace=True))


class V3PlusExtractor(nn.Module):
    """The encoder with its pyramid, and the decoder but for its last layers."""

    width = 256

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        self.backbone = Backbone(backbone, pretrained, stages=(1, 4), output_stride=16)
        fine, coarse = self.backbone.widths
        atrous = [_layer(coarse, self.width, 3, rate) for rate in (6, 12, 18)]
        self.branches = nn.ModuleList([_layer(coarse, self.width), *atrous])
        self.whole_view = _layer(coarse, self.width)
        self.joiner = _layer(5 * self.width, self.width)
        self.lateral = _layer(fine, 48)
        self.decoder = _layer(self.width + 48, self.width, 3)

    def forward(self, images: Tensor) -> Tensor:
        fine, coarse = self.backbone(images)
        scales = [branch(coarse) for branch in self.branches]
        whole = self.whole_view(coarse.mean((2, 3), keepdim=True)).expand_as(scales[0])
        context = self.joiner(torch.cat([*scales, whole], dim=1))
        context = functional.interpolate(context, fine.shape[2:], mode="bilinear")
        return self.decoder(torch.cat([context, self.lateral(fine)], dim=1))


def v3_plus_classifier(width: int, class_count: int) -> nn.Module:
    return nn.Sequential(_layer(width, width, 3), nn.Conv2d(width, class_count, 1))
