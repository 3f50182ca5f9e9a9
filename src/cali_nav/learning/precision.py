"""Mixed precision, wherever the hardware gains from it."""

import torch
from torch import Tensor, nn

from cali_nav.learning import cluster
from cali_nav.learning.recipe import Recipe


def precision(recipe: Recipe) -> torch.dtype:
    if cluster.device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        half = torch.bfloat16 if native else torch.float16
        pays = True
    else:
        half = torch.bfloat16
        # A CPU without these instructions emulates bfloat16, many times slower than float32.
        pays = torch.cpu._is_avx512_bf16_supported()
    wanted = pays if recipe.mixed_precision is None else recipe.mixed_precision
    return half if wanted else torch.float32


class _InFloat32(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        if input.dtype == torch.float32:
            return super().forward(input)
        with torch.autocast("cpu", enabled=False):
            return super().forward(input.float()).to(input.dtype)


def spare_slow_kernels(network: nn.Module, pretrained: bool) -> None:
    """Goes round the depthwise convolutions for which a CPU has no fast backward pass."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            if pretrained and layer.kernel_size > (3, 3):
                # A fifth of a step's time, for a twentieth of the weights.
                layer.weight.requires_grad_(False)
            if type(layer) is nn.Conv2d and layer.stride > (1, 1) and layer.weight.is_cpu:
                layer.__class__ = _InFloat32
