"""A timm backbone that takes RGB from 0 to 255."""

import logging
from typing import Any

import timm
import torch
from torch import Tensor, nn

from cali_nav.errors import InputError


class Backbone(nn.Module):
    """Gives the feature maps of `stages`, where stage 1 is at a quarter of the picture's size."""

    def __init__(
        self, name: str, pretrained: bool, stages: tuple[int, ...], **options: Any
    ) -> None:
        super().__init__()
        # timm warns about the ImageNet head, which is left out on purpose.
        logging.getLogger("timm").setLevel(logging.ERROR)
        from_last = [stage - 5 for stage in stages]
        try:
            model: Any = timm.create_model(
                name, pretrained, features_only=True, out_indices=from_last, **options
            )
        except Exception as error:  # timm and the hub's client share no narrower base.
            raise InputError(f"The backbone '{name}' cannot be loaded: {error}") from None
        self.layers = model
        self.widths: list[int] = [model.feature_info.info[i]["num_chs"] for i in from_last]
        mean, spread = (255 * torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))
        self.mean, self.scale = nn.Buffer(mean.view(3, 1, 1)), nn.Buffer(1 / spread.view(3, 1, 1))

    def forward(self, images: Tensor) -> list[Tensor]:
        # TensorRT takes uint8 only straight into a cast.
        return self.layers((images.float().permute(0, 3, 1, 2) - self.mean) * self.scale)
