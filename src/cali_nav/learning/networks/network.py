"""Any of our networks, as the paper's feature extractor G and classifier C."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from cali_nav.geometry.arrays import Floats, Pixels
from cali_nav.learning.networks import deeplab, fast
from cali_nav.learning.recipe import Architecture

_HEADS: dict[str, tuple[Callable[[str, bool], Any], Callable[[int, int], nn.Module]]] = {
    "fast": (fast.Extractor, fast.classifier),
    "deeplab-v2": (deeplab.V2Extractor, deeplab.V2Classifier),
    "deeplab-v3+": (deeplab.V3PlusExtractor, deeplab.v3_plus_classifier),
}


class Network(nn.Module):
    """From uint8 RGB (batch, height, width, 3) to class logits on a coarser grid."""

    def __init__(self, architecture: Architecture, class_count: int, pretrained: bool) -> None:
        super().__init__()
        self.architecture, self.class_count = architecture, class_count
        self.extractor = _HEADS[architecture.head][0](architecture.backbone, pretrained)
        self.classifier = self.new_classifier()

    def new_classifier(self) -> nn.Module:
        return _HEADS[self.architecture.head][1](self.extractor.width, self.class_count)

    def forward(self, images: Tensor) -> Tensor:
        return self.classifier(self.extractor(images))

    @property
    def output_layers(self) -> list[nn.Conv2d]:
        """Those whose sum is the logits."""
        layers = [layer for layer in self.classifier.modules() if isinstance(layer, nn.Conv2d)]
        return layers if isinstance(self.classifier, deeplab.V2Classifier) else layers[-1:]

    @torch.no_grad()
    def shift_logits(self, offsets: Floats) -> None:
        bias = self.output_layers[0].bias
        assert bias is not None
        bias += bias.new_tensor(offsets)

    @torch.no_grad()
    def predict(self, images: Pixels) -> Floats:
        """Logits as the exported model would give them, even in the middle of training."""
        modes = {layer: layer.training for layer in self.modules()}
        chunks = torch.tensor(images, device=next(self.parameters()).device).split(8)
        logits = torch.cat([self.eval()(chunk).float() for chunk in chunks])
        for layer, mode in modes.items():
            layer.training = mode
        return logits.contiguous().cpu().numpy()
