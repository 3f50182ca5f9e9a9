"""Where in the picture the source has each class."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from cali_nav.learning.pools import Pool
from cali_nav.perception.cost_image import drivable

ROWS, COLUMNS = 12, 8


@dataclass(frozen=True)
class Layout:
    shares: Tensor
    """(classes, ROWS, COLUMNS). At each place they sum to 1."""
    ground: Tensor
    """Which classes can be driven on."""

    @classmethod
    def of(cls, source: Pool, device: torch.device | None = None) -> "Layout":
        amounts = functional.adaptive_avg_pool2d(torch.tensor(source.layout), (ROWS, COLUMNS))
        # Training mirrors its views.
        amounts = amounts + amounts.flip(2) + 1e-4
        return cls(
            (amounts / amounts.sum(0)).to(device),
            torch.tensor(drivable(source.classes), device=device),
        )

    @property
    def ground_ahead(self) -> float:
        return ahead(self.shares)[self.ground].sum(0).mean().item()

    @property
    def ground_by_row(self) -> Tensor:
        return self.shares[self.ground].sum(0).mean(1, keepdim=True)


def ahead(maps: Tensor) -> Tensor:
    """The part of a picture that a moving camera is about to pass over, above any bonnet."""
    height, width = maps.shape[-2:]
    return maps[..., height * 7 // 12 : height * 11 // 12, width * 3 // 8 : width * 5 // 8]
