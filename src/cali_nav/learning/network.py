"""The fast segmentation network: a feature extractor and a classifier."""

import logging
from itertools import pairwise

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
FEATURES = 32


def _block(inputs: int, outputs: int, kernel: int = 1, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Extractor(nn.Module):
    """From RGB (0 to 255) to features at a quarter of the size, by a top-down pyramid."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        # timm warns about the ImageNet head, which is left out on purpose.
        logging.getLogger("timm").setLevel(logging.ERROR)
        self.backbone = timm.create_model(
            BACKBONE, pretrained=pretrained, features_only=True, out_indices=(1, 2, 3, 4)
        )
        *finer, coarsest = self.backbone.feature_info.channels()  # type: ignore[union-attr, operator]
        widths = [96, 64, FEATURES, FEATURES]
        self.top = _block(coarsest, widths[0])
        self.laterals = nn.ModuleList(map(_block, finer[::-1], widths))
        self.mixers = nn.ModuleList(
            nn.Sequential(_block(width, width, 3, groups=width), _block(width, narrower))
            for width, narrower in pairwise(widths)
        )
        self.mean = nn.Buffer(torch.tensor([123.7, 116.3, 103.5]).view(1, 3, 1, 1))
        self.scale = nn.Buffer(1 / torch.tensor([58.4, 57.1, 57.4]).view(1, 3, 1, 1))

    def forward(self, images: Tensor) -> Tensor:
        *finer, coarsest = self.backbone((images - self.mean) * self.scale)
        features = self.top(coarsest)
        for detail, lateral, mixer in zip(finer[::-1], self.laterals, self.mixers, strict=True):
            features = functional.interpolate(features, detail.shape[2:], mode="bilinear")
            features = mixer(features + lateral(detail))
        return features


class Network(nn.Module):
    """From uint8 RGB (batch, height, width, 3) to class logits at a quarter of the size."""

    def __init__(self, class_count: int, pretrained: bool) -> None:
        super().__init__()
        self.extractor = Extractor(pretrained)
        self.classifier = nn.Sequential(
            _block(FEATURES, FEATURES, 3, groups=FEATURES),
            _block(FEATURES, FEATURES),
            nn.Conv2d(FEATURES, class_count, 1),
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.classifier(self.extractor(images.permute(0, 3, 1, 2).float()))
